"""The project's own files, for tests of rules that hold across all of them."""

import tomllib

from .server import PROJECT

PYPROJECT = tomllib.loads((PROJECT / "pyproject.toml").read_text())
PACKAGES = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]


def source_files(*suffixes):
    found = (path for package in PACKAGES for path in (PROJECT / package).rglob("*"))
    return sorted(p for p in found if p.suffix in suffixes and "migrations" not in p.parts)
