import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

from ops.launcher.data import SQLITE_FILE
from ops.launcher.postgres import Postgres
from ops.launcher.redis import Redis
from tests.support.server import PROJECT, Site
from tests.support.waiting import PATIENCE

NO_POSTGRES = {"BEACONFIELD_POSTGRES_BIN": "/nonexistent"}


def clean_environment():
    ours = ("BEACONFIELD_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "PYTHONPATH")
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(ours) or name == "BEACONFIELD_POSTGRES_BIN"
    }


class Installation(Site):
    """The launcher with the real settings, and nothing but a data directory."""

    def __init__(self, data, *, env=None, command=None, **options):
        self.data = data
        self.program = command or [sys.executable, "-m", "config"]
        variables = clean_environment() | {"BEACONFIELD_DATA": str(data)} | (env or {})
        super().__init__(env=variables, command=self.program, **options)

    def migrated(self):
        """Give it a ready SQLite database, for a test that is not about the first start."""
        self.data.mkdir(mode=0o700, parents=True)
        shutil.copy(_migrated_sqlite(), self.data)
        return self

    def run(self, *arguments, env=None):
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=2 * PATIENCE,
            **{"cwd": PROJECT} | self._options,
        )

    def output(self, *arguments, env=None):
        done = self.run(*arguments, env=env)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def python(self, code):
        return self.output("shell", "--verbosity", "0", "--command", code)

    def refusal(self, *arguments, env=None):
        """Return the one line with which the command fails."""
        done = self.run(*arguments, env=env)
        assert done.returncode == 1, done.stdout + done.stderr
        assert len(done.stderr.splitlines()) == 1, done.stderr
        return done.stderr

    def add_user(self, name):
        self.python(f"User.objects.create(username={name!r})")

    def users(self):
        return self.python("print(*User.objects.order_by('pk'))").split()

    def private_servers(self):
        """Return those that are running."""
        servers = (Postgres(self.data), Redis(self.data))
        return [server for server in servers if server.state.exists() and server.is_running()]

    def clean_up(self):
        self.stop()
        print(self.log)
        if self.data.is_dir():
            for server in self.private_servers():
                server.stop()


def _migrated_sqlite():
    """The first test to ask has the real command make it, for the whole run."""
    folder = Path(os.environ["BEACONFIELD_TEST_RUN_FOLDER"])
    template = folder / "migrated"
    with (folder / "migrated.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not template.exists():
            draft = Installation(folder / "migrating", env=NO_POSTGRES, log=folder / "migrated.log")
            draft.output("migrate")
            draft.data.rename(template)
    return template / SQLITE_FILE
