"""The scripts' environment, in a checkout whose only requirement is a local wheel."""

import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import pytest

from tests.support.server import PROJECT

WHEEL = {
    "library.py": "",
    "library-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: library\nVersion: 1\n",
    "library-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "library-1.dist-info/RECORD": "",
}


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my [games]"
    shutil.copytree(PROJECT / "scripts", root / "scripts")
    with ZipFile(wheel := tmp_path / "library-1-py3-none-any.whl", "w") as archive:
        for name, content in WHEEL.items():
            archive.writestr(name, content)
    (root / "requirements").mkdir()
    (root / "requirements" / "run.txt").write_text(wheel.as_uri())
    (root / "config.py").write_text("import library; print('served')")
    return root


def run(checkout):
    """Return what `scripts/run` said on its way."""
    env = os.environ | {"PYTHON": sys.executable, "PIP_NO_INDEX": "1"}
    done = subprocess.run([checkout / "scripts" / "run"], env=env, capture_output=True, text=True)
    assert done.stdout == "served\n", done.stderr
    return done.stderr


def test_the_environment_is_made_again_only_when_its_python_has_changed(checkout):
    assert "Installing" in run(checkout)
    assert run(checkout) == ""

    # As an upgrade leaves it: the link leads to a Python that the libraries were not made for.
    [libraries] = checkout.glob(".venv/lib/python3*")
    libraries.rename(libraries.with_name("python3.10"))
    assert "its Python has changed" in run(checkout)
    assert run(checkout) == ""
