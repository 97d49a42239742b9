"""What the compose file says. No engine runs it here."""

import re
from ipaddress import ip_network

from tests.support.server import PROJECT

COMPOSE = (PROJECT / "deploy" / "compose.yaml").read_text()


def block(text, name, depth):
    """Return the lines under a key."""
    indent = "  " * depth
    return re.search(rf"^{indent}{name}:\n((?:{indent} .*\n|\n)+)", text, re.MULTILINE)[1]


SITE = block(block(COMPOSE, "services", 0), "site", 1)
FIXED = dict(re.findall(r"^ +([A-Z_]+): (.+)", block(SITE, "environment", 2), re.MULTILINE))


def test_every_setting_in_the_env_file_reaches_the_site_but_those_that_wire_it_up():
    assert re.search(r"^    env_file: .*path: \.env\b", SITE, re.MULTILINE)
    assert FIXED.keys() == {
        "BEACONFIELD_DATA",
        "BEACONFIELD_TRUSTED_PROXIES",
        "BEACONFIELD_URL",
        "DATABASE_URL",
        "REDIS_URL",
    }
    assert f'"site:{FIXED["BEACONFIELD_DATA"]}"' in SITE


def test_caddy_is_reached_over_ipv6_and_reaches_the_site_from_a_trusted_address():
    assert "networks: [proxy]" in block(COMPOSE, "caddy", 1)
    network = block(block(COMPOSE, "networks", 0), "proxy", 1)
    assert "enable_ipv6: ${IPV6:-true}" in network
    four, six = map(ip_network, re.findall(r'subnet: "?([^" ]+)', network))
    assert six.subnet_of(ip_network("fd00::/8"))
    assert ip_network(FIXED["BEACONFIELD_TRUSTED_PROXIES"]) == four
    assert '"--host", "0.0.0.0"' in SITE
