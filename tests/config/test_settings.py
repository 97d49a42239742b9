import re

from ops import environment
from tests.support.server import PROJECT


def test_every_setting_is_in_the_manual():
    source = "".join(
        path.read_text() for top in ("config", "ops") for path in PROJECT.glob(f"{top}/**/*.py")
    )
    # The scripts and the launcher set these, to say how they were called.
    used = set(re.findall(r'"(BEACONFIELD_[A-Z_]+)"', source)) - {
        "BEACONFIELD_COMMAND",
        "BEACONFIELD_ON_LOOPBACK",
    }
    manual = (PROJECT / "docs" / "operations.md").read_text()
    assert {name for name in used if f"| `{name}` |" not in manual} == set()


def test_case_and_stray_spaces_in_a_setting_do_not_matter(monkeypatch):
    monkeypatch.setenv("A_FLAG", " Yes\r\n")
    monkeypatch.setenv("A_CHOICE", "JSON ")
    monkeypatch.setenv("A_NUMBER", "")
    monkeypatch.setenv("REDIS_URL", " REDIS://:Secret@cache:6379/0\r")
    assert environment.flag("A_FLAG") is True
    assert environment.choice("A_CHOICE", "text", "json") == "json"
    assert environment.number("A_NUMBER", 7, least=1) == 7
    assert environment.redis_url() == "redis://:Secret@cache:6379/0"
