import pytest

from core.addresses import network_of


@pytest.mark.parametrize(
    ("address", "network"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("2001:DB8:0:1:aaaa:bbbb:cccc:dddd", "2001:db8:0:1::/64"),
        ("fe80::1%eth0", "fe80::/64"),
        ("2001:db8:0:1::/64", "2001:db8:0:1::/64"),
        ("user:7", "user:7"),
        ("", ""),
    ],
)
def test_an_ipv6_address_counts_as_its_64(address, network):
    assert network_of(address) == network
