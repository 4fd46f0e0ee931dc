"""The setting that names the private networks which feeds and alerts may reach."""

from collections.abc import Sequence
from ipaddress import IPv4Network, IPv6Network, ip_network

from storysofar.engine.domain.errors import InvalidSetting

Networks = Sequence[IPv4Network | IPv6Network]


def networks_in(setting: str) -> Networks:
    try:
        return [ip_network(each, strict=False) for each in setting.replace(",", " ").split()]
    except ValueError as error:
        raise InvalidSetting(f"private_networks are like 10.1.0.0/16,::1; {error}") from None
