"""Make .venv hold one of the pinned sets in requirements/. Quick when it already does."""

import fcntl
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"

# PYTHON is a link, which an upgrade of the system may turn to a version that looks elsewhere.
FINDS_ITS_LIBRARIES = """
import glob, sys, sysconfig
made = glob.glob(glob.escape(sys.prefix) + "/lib/*/site-packages")
sys.exit(sys.prefix == sys.base_prefix or made != [sysconfig.get_path("purelib")])
"""


def succeeds(*command: str | Path, quietly: bool = False) -> bool:
    # Standard output belongs to the command that follows, which may be printing JSON.
    output = subprocess.DEVNULL if quietly else sys.stderr
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    return done.returncode == 0


def is_sound() -> bool:
    try:
        return succeeds(PYTHON, "-I", "-c", FINDS_ITS_LIBRARIES, quietly=True)
    except OSError:
        return False


def find_pip() -> list[str | Path]:
    if succeeds(PYTHON, "-m", "pip", "--version", quietly=True):
        return [PYTHON, "-m", "pip"]
    if succeeds(PYTHON, "-m", "ensurepip", quietly=True):
        return [PYTHON, "-m", "pip"]
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "--python", PYTHON]
    sys.exit("beaconfield: This Python has no pip. On Debian or Ubuntu, install python3-venv.")


def main(name: str) -> None:
    pins = ROOT / "requirements" / f"{name}.txt"
    installed = VENV / f"installed-{name}.txt"
    with pins.open() as own, Path(__file__).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Two first starts must not install over each other.
        wanted = own.read()
        if not is_sound():
            if VENV.exists():
                print("Making .venv again, because its Python has changed.", file=sys.stderr)
            venv.create(VENV.resolve(), clear=True, symlinks=True)
        if installed.exists() and installed.read_text() == wanted:
            return
        print(f"Installing requirements/{pins.name} into .venv.", file=sys.stderr)
        options = ["--quiet", "--disable-pip-version-check", "--no-deps", "--requirement"]
        if not succeeds(*find_pip(), "install", *options, pins):
            sys.exit("beaconfield: The libraries could not be installed; pip's reason is above.")
        installed.write_text(wanted)


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except PermissionError as error:
        sys.exit(f"beaconfield: Cannot write {error.filename}: {error.strerror}.")
    except KeyboardInterrupt:
        sys.exit(130)
