"""The command line: serve the site, or run a management command on its data."""

import argparse
import os
import re
import signal
import sys
from collections.abc import Callable

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import OperationalError

from core.loading import loading_code
from ops import environment
from ops.launcher import data, first_admin, schema
from ops.launcher.errors import LaunchError
from ops.launcher.supervisor import Supervisor, address_of, is_loopback, listen

# These read only the code, so they start no database and touch no data.
COMMANDS_WITHOUT_DATA = {"help", "version", "--version", "makemigrations", "findstatic"}
# These are about the schema, so it is not brought up to date behind their back.
SCHEMA_COMMANDS = {
    "migrate",
    "showmigrations",
    "sqlmigrate",
    "dbshell",
    "check",
    "backup",
    "restore",
}


@loading_code()
def _set_up_django() -> None:
    django.setup()


def _between(least: int, most: int) -> Callable[[str], int]:
    def parse(value: str) -> int:
        if not value.strip().isdecimal() or not least <= int(value) <= most:
            raise argparse.ArgumentTypeError(f"must be from {least} to {most}, not {value!r}")
        return int(value)

    return parse


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="beaconfield",
        usage="%(prog)s [demo] [--host H] [--port N] [--workers N]\n       %(prog)s COMMAND ...",
        description="Serve Beaconfield, or run a command on its data.",
        epilog="`demo` serves a separate site, filled with sample players. "
        "`help` lists the commands, such as createsuperuser, backup, restore and runserver.",
    )
    add = parser.add_argument
    add("--host", metavar="H", type=str.strip, default="127.0.0.1", help="default: %(default)s")
    add("--port", metavar="N", type=_between(0, 65535), default=8000, help="default: %(default)s")
    add("--workers", metavar="N", type=_between(1, 64), default=1, help="default: %(default)s")
    return parser


def serve(arguments: list[str], *, demo: bool = False, reloads: bool = True) -> None:
    options = _parser().parse_args(arguments)
    if demo:
        # Sample players must never reach a real site's database or its open pages.
        os.environ["BEACONFIELD_DATA"] = str(environment.data_directory() / "demo")
        os.environ["DATABASE_URL"] = os.environ["REDIS_URL"] = ""
    with (
        listen(options.host, options.port) as listener,
        data.opened(workers=options.workers) as daemons,
    ):
        developing, local = environment.flag("BEACONFIELD_DEV"), is_loopback(listener)
        os.environ["BEACONFIELD_ON_LOOPBACK"] = str(int(local))
        _set_up_django()
        schema.migrate()
        if demo:
            call_command("demo")
        # A private site that is started without its variables is open to everybody.
        seen_by = "Members only" if settings.MEMBERS_ONLY else "Anyone can look and play"
        notes = [f"Data: {environment.data_directory()}", f"{seen_by}; sign-up: {settings.SIGN_UP}"]
        notes += first_admin.notes(address_of(listener), demo=demo)
        if developing and not local:
            notes.append("Python reloads, and errors show tracebacks, only on a loopback address.")
        notes.append(f"Beaconfield is at {address_of(listener)} (Ctrl-C stops it)")
        schema.disconnect()
        supervisor = Supervisor(
            listener, options.workers, daemons, reloads=reloads and developing and local
        )
        supervisor.run(when_ready=lambda: print(*notes, sep="\n", flush=True))


def runserver(arguments: list[str]) -> None:
    """Django's own serves no sockets, so this takes its place."""
    parser = argparse.ArgumentParser(
        prog="beaconfield runserver", description="Serve the site with BEACONFIELD_DEV=1."
    )
    parser.add_argument("addrport", nargs="?", default="8000", help="a port, or host:port")
    parser.add_argument("--noreload", action="store_true", help="do not reload Python")
    options = parser.parse_args(arguments)
    if not (where := re.fullmatch(r"(?:(.+):)?([0-9]+)", options.addrport.strip())):
        parser.error(f"{options.addrport!r} is neither a port nor host:port")
    os.environ["BEACONFIELD_DEV"] = "1"
    serve([f"--host={where[1] or '127.0.0.1'}", f"--port={where[2]}"], reloads=not options.noreload)


def manage(arguments: list[str]) -> None:
    if arguments[0] in COMMANDS_WITHOUT_DATA or "--help" in arguments:
        _set_up_django()
        execute_from_command_line(["beaconfield", *arguments])
        return
    with data.opened():
        _set_up_django()
        try:
            if arguments[0] in get_commands().keys() - SCHEMA_COMMANDS:
                schema.migrate()
            execute_from_command_line(["beaconfield", *arguments])
        finally:
            schema.disconnect()


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    # Unwind as for Ctrl-C, so that the private servers are stopped.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        if arguments[:1] == ["demo"]:
            serve(arguments[1:], demo=True)
        elif arguments[:1] == ["runserver"]:
            runserver(arguments[1:])
        elif arguments == ["help", "runserver"]:
            runserver(["--help"])
        elif arguments and (arguments[0] == "--version" or not arguments[0].startswith("-")):
            manage(arguments)
        else:
            serve(arguments)
    except (LaunchError, ImproperlyConfigured) as error:
        sys.exit(f"beaconfield: {error}")
    except OperationalError as error:
        sys.exit(f"beaconfield: The database failed: {str(error).splitlines()[0]}")
    except OSError as error:
        if error.filename is None:
            raise
        sys.exit(f"beaconfield: Cannot use {error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(130)
