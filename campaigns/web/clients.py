"""Where a request comes from. The server has put the client in REMOTE_ADDR; no header is believed here."""

from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.http import HttpRequest


def address_of(request: HttpRequest) -> str:
    """One name for one household: on IPv6 that has a whole /64 to choose from."""
    return _household(request.META.get("REMOTE_ADDR", ""))


def is_from_the_internet(request: HttpRequest) -> bool:
    address = _parse(request.META.get("REMOTE_ADDR", ""))
    return address is None or address.is_global


@lru_cache(maxsize=1024)
def _household(text: str) -> str:
    address = _parse(text)
    return str(ip_network((address, 64), strict=False) if isinstance(address, IPv6Address) else address or "unknown")


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address
