"""A real nginx, on the loopback address, with everything that it writes in one folder."""

import contextlib
import os
import shutil
import subprocess

from tests.support.server import accepts_connections
from tests.support.sites import missing
from tests.support.waiting import PATIENCE, wait_until

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def find_nginx():
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin") or missing("no nginx")


@contextlib.contextmanager
def nginx(folder, servers, port):
    """Run with `servers` inside the http block, once `port` answers."""
    paths = "".join(f"{name}_temp_path {folder}/{name};\n" for name in TEMPORARY)
    # Its workers would be nobody, who cannot enter the folder.
    user = "user root;" if os.geteuid() == 0 else ""
    main = f"{user} daemon off; pid {folder}/pid; error_log stderr; events {{}}"
    (folder / "nginx.conf").write_text(f"{main}\nhttp {{\naccess_log off;\n{paths}{servers}}}")
    process = subprocess.Popen([find_nginx(), "-p", folder, "-c", folder / "nginx.conf"])
    try:
        wait_until(lambda: accepts_connections(port) or process.poll() is not None)
        assert process.poll() is None, "nginx did not start"
        yield
    finally:
        process.terminate()
        process.wait(PATIENCE)


def throwaway_certificate(folder):
    """Write fullchain.pem and privkey.pem, for 127.0.0.1."""
    command = (
        "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1 "
        "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    )
    openssl = shutil.which("openssl") or missing("no openssl")
    subprocess.run([openssl, *command.split()], cwd=folder, check=True, capture_output=True)
