"""The private PostgreSQL cluster in the data directory."""

import os
import pwd
import re
import shutil
import signal
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg

from ops import environment
from ops.launcher.daemon import Daemon
from ops.launcher.errors import LaunchError

USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "usr/local/pgsql/bin",
    "usr/local/opt/postgresql*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)
OLDEST_VERSION = 14  # Django's limit.
ROLE = "beaconfield"


def installations() -> dict[int, Path]:
    """Return the directory of each usable major version on this machine."""
    if chosen := environment.text("BEACONFIELD_POSTGRES_BIN"):
        places = [Path(chosen)]
    else:
        places = [place for pattern in USUAL_PLACES for place in Path("/").glob(pattern)]
        if on_path := shutil.which("initdb"):
            places.append(Path(on_path).resolve().parent)
    found = {}
    for place in places:
        if shutil.which("initdb", path=place) and (server := shutil.which("postgres", path=place)):
            said = subprocess.run([server, "-V"], capture_output=True, text=True, cwd="/").stdout
            if (major := re.search(r"\d+", said)) and int(major[0]) >= OLDEST_VERSION:
                found[int(major[0])] = place
    return found


class Postgres(Daemon):
    name = "PostgreSQL"
    stop_signal = signal.SIGINT  # Its "fast" shutdown, which does not wait for clients.

    def __init__(self, data: Path, *, connections: int = 100, durable: bool = True) -> None:
        super().__init__(data)
        self.cluster = data / "postgres"
        self.pid_file = self.cluster / "postmaster.pid"
        self.options = {
            "listen_addresses": "",
            "port": 5432,
            "max_connections": connections,
            "log_checkpoints": "off",
        }
        if not durable:
            self.options |= {"fsync": "off"}
        if os.geteuid() == 0:
            self.owner = self._unprivileged_owner()

    @property
    def url(self) -> str:
        return f"postgres://{ROLE}@:5432/postgres?host={quote(str(self.sockets), safe='')}"

    def answers(self) -> bool:
        try:
            psycopg.connect(self.url, connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    def spawn(self, alive: int, **options: Any) -> subprocess.Popen[bytes]:
        if not self.cluster.exists():
            self._create(alive, **options)
        if self.cluster.stat().st_mode & 0o027:  # A copy lost the mode that PostgreSQL insists on.
            self.cluster.chmod(0o700)
        # No process of this cluster lives, but PostgreSQL would believe a recycled id in this.
        (self.sockets / ".s.PGSQL.5432.lock").unlink(missing_ok=True)
        command = [str(self._programs() / "postgres"), "-k", str(self.sockets)]
        command += [f"--{name}={value}" for name, value in self.options.items()]
        return self._run(command, self.cluster, alive, **options)

    def _programs(self) -> Path:
        found = installations()
        if not self.cluster.exists():
            if not found:
                raise LaunchError(f"PostgreSQL {OLDEST_VERSION} or later is not installed.")
            return found[max(found)]
        try:
            version = int((self.cluster / "PG_VERSION").read_text())
        except ValueError:
            raise LaunchError(f"{self.cluster} is damaged: restore a backup.") from None
        if version not in found:
            raise LaunchError(
                f"The database in {self.cluster} needs PostgreSQL {version}: install it, "
                "or set BEACONFIELD_POSTGRES_BIN to the directory of its programs."
            )
        return found[version]

    def _create(self, alive: int, **options: Any) -> None:
        """Build the cluster aside, so that an interrupted first start leaves no half of one."""
        draft = self.cluster.with_suffix(".new")
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir(mode=0o700)
        os.chown(draft, *self.owner)
        # With no locale in the environment, initdb would choose SQL_ASCII. With the plain C
        # locale, a search would ignore the case of ASCII letters only.
        for locale in ("C.UTF-8", "en_US.UTF-8", "C"):
            command = [str(self._programs() / "initdb"), "--auth=trust", f"--username={ROLE}"]
            command += ["--encoding=UTF8", "--locale=C", f"--lc-ctype={locale}"]
            command += ["--no-sync"] if "fsync" in self.options else []
            if self._run(command, draft, alive, **options).wait() == 0:
                draft.rename(self.cluster)
                return
        raise LaunchError(f"PostgreSQL could not create its database: {self.last_words()}")

    def _run(
        self, command: list[str], cluster: Path, alive: int, **options: Any
    ) -> subprocess.Popen[bytes]:
        options["env"] = {"PATH": os.defpath, "LC_ALL": "C"}
        if os.geteuid() != 0:
            return subprocess.Popen([*command, "-D", str(cluster)], pass_fds=[alive], **options)
        # PostgreSQL refuses root, and its own user may not be allowed through the directories
        # above the cluster. An open descriptor gives it that one directory and nothing else.
        directory = os.open(cluster, os.O_RDONLY)
        try:
            handle = Path(f"/proc/self/fd/{directory}")
            return subprocess.Popen(
                [*command, "-D", str(handle if handle.exists() else cluster)],
                pass_fds=[alive, directory],
                user=self.owner[0],
                group=self.owner[1],
                extra_groups=[],
                **options,
            )
        finally:
            os.close(directory)

    def _unprivileged_owner(self) -> tuple[int, int]:
        if self.cluster.exists() and (found := self.cluster.stat()).st_uid != 0:
            return found.st_uid, found.st_gid
        accounts = {account.pw_name: account for account in pwd.getpwall()}
        account = accounts.get("postgres") or accounts.get("nobody")
        if account is None:
            raise LaunchError("PostgreSQL refuses to run as root: add a user named postgres.")
        if self.cluster.exists():  # Root copied it here.
            # The top goes last, so that an interrupted pass is made again.
            for path in (*self.cluster.rglob("*"), self.cluster):
                os.lchown(path, account.pw_uid, account.pw_gid)
        return account.pw_uid, account.pw_gid
