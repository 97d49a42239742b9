"""Private APIs are used in one package, and only in versions that the tests have seen."""

import ast
import re
from importlib import import_module

from packaging.requirements import Requirement
from packaging.version import Version

from tests.support.server import PROJECT
from tests.support.source import PACKAGES, PYPROJECT, source_files

HOME = PROJECT / "core" / "private_apis"
PINS = dict(re.findall(r"(?m)^([\w-]+)==(\S+)", (PROJECT / "requirements/run.txt").read_text()))


def test_each_library_is_capped_at_the_minor_version_that_is_pinned():
    imported = {
        node.module.partition(".")[0]
        for path in HOME.glob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom)
    }
    libraries = imported & PINS.keys() | {"channels-redis", "django-allauth", "psycopg"}
    assert {"daphne", "channels", "django", "twisted"} < libraries
    allowed = {r.name: r.specifier for r in map(Requirement, PYPROJECT["project"]["dependencies"])}
    for name in libraries:
        pin = Version(PINS[name])
        assert pin in allowed[name]
        assert f"{pin.major}.{pin.minor + 1}" not in allowed[name], name


def private_overrides(module):
    ours = lambda kind: kind.__module__.partition(".")[0] in PACKAGES  # noqa: E731
    for kind in vars(module).values():
        if isinstance(kind, type) and kind.__module__ == module.__name__:
            for name, member in vars(kind).items():
                is_private = re.fullmatch(r"_[a-z_]*[a-z]", name) and callable(member)
                if is_private and any(name in vars(b) for b in kind.__mro__ if not ours(b)):
                    yield f"{kind.__name__}.{name}"


def test_no_other_module_overrides_a_librarys_private_method():
    assert list(private_overrides(import_module("core.private_apis.django_sessions"))) == [
        "QuickSessionStore._get_session_from_db"
    ]
    for path in source_files(".py"):
        if path.parent != HOME and path.stem not in ("__main__", "asgi"):
            name = ".".join(path.relative_to(PROJECT).with_suffix("").parts)
            module = import_module(name.removesuffix(".__init__"))
            assert list(private_overrides(module)) == [], name


def test_each_module_is_named_in_a_test_here():
    tests = "".join(path.read_text() for path in (PROJECT / "tests/core/private_apis").glob("*.py"))
    assert [p.stem for p in HOME.glob("[a-z]*.py") if p.stem not in tests] == []
