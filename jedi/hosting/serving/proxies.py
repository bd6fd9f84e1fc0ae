import ipaddress
import os

from jedi.hosting.setup_error import SetupError


def trusted_proxies() -> list[str]:
    """Only these are believed about who the client is, and whether it came by HTTPS."""
    entries = (os.environ.get("TRUSTED_PROXIES") or "127.0.0.1, ::1").replace(",", " ").split()
    try:
        networks = [ipaddress.ip_network(entry, strict=False) for entry in entries]
    except ValueError as error:
        raise SetupError(f"TRUSTED_PROXIES takes addresses and networks, such as 10.0.0.0/24: {error}.") from None
    if any(network.prefixlen == 0 for network in networks):
        raise SetupError("TRUSTED_PROXIES takes in everyone, so anyone could forge an address. Name the proxy alone.")
    # A socket on "::" sees an IPv4 proxy by its mapped address.
    mapped = [f"::ffff:{each.network_address}/{96 + each.prefixlen}" for each in networks if each.version == 4]
    return [*map(str, networks), *mapped]
