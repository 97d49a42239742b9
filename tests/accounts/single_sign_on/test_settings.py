import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.support.server import PROJECT

WHOLE = {"ISSUER": "https://id.example.org", "CLIENT_ID": "site", "CLIENT_SECRET": "hush-hush"}


@pytest.fixture
def read(monkeypatch):
    def read(variables):
        for name, value in variables.items():
            monkeypatch.setenv(f"BEACONFIELD_OIDC_{name}", value)
        return runpy.run_path(str(PROJECT / "config/settings/single_sign_on.py"))

    return read


@pytest.mark.parametrize(
    "issuer",
    [
        "\ufeff HTTPS://ID.Example.org/realms/School/\r\n",
        "https://id.example.org/realms/School/.well-known/openid-configuration",
    ],
)
def test_case_and_stray_spaces_are_forgiven(read, issuer):
    found = read(WHOLE | {"ISSUER": issuer, "DOMAINS": " School.Example , @pupils.example\r\n"})
    assert found["OIDC_ISSUER"] == "https://id.example.org/realms/School"
    assert found["OIDC_DOMAINS"] == ["school.example", "pupils.example"]
    assert found["OIDC_NAME"] == "id.example.org"


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        *[(WHOLE | {name: " "}, name) for name in WHOLE],
        *[({name: "on"}, "ISSUER") for name in ("ONLY", "EVERYONE", "DOMAINS", "NAME")],
        *[
            (WHOLE | {"ISSUER": issuer}, "ISSUER")
            for issuer in (
                "id.example.org",
                "http://id.example.org",
                "http://localhost.example.org",
                "https://",
                "https://id.example.org:port",
                "https://id.example.org/?realm=1",
                "https://me:hush-hush@id.example.org",
                "https://id.example.org/" + "x" * 200,
            )
        ],
        *[
            (WHOLE | {"DOMAINS": domains}, "DOMAINS")
            for domains in ("*.example.org", ".example.org", "a@example.org", "\u212aew.example")
        ],
        (WHOLE | {"CLIENT_SECRET": "hush-hush\nmore"}, "CLIENT_SECRET"),
        (WHOLE | {"ONLY": "perhaps"}, "ONLY"),
        (WHOLE | {"EVERYONE": "on", "DOMAINS": "example.org"}, "EVERYONE"),
    ],
)
def test_a_bad_or_partial_set_is_refused_in_one_line(read, variables, named):
    with pytest.raises(ImproperlyConfigured, match=f"BEACONFIELD_OIDC_{named}") as refusal:
        read(variables)
    assert "\n" not in str(refusal.value)
    assert "hush-hush" not in str(refusal.value)
