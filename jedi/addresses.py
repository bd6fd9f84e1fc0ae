"""The names by which a listening socket is reached."""

import ipaddress
import socket

import ifaddr


def addresses(host: str) -> list[str]:
    """What to type into a browser to reach a server on `host`, with the most useful first."""
    if host not in ("0.0.0.0", "::"):
        return [in_url(host)]
    # Only IPv4, which is what people can read out across a table.
    own = [ipaddress.ip_address(ip.ip) for card in ifaddr.get_adapters() for ip in card.ips if isinstance(ip.ip, str)]
    return [*(str(ip) for ip in own if not (ip.is_loopback or ip.is_link_local)), "127.0.0.1"]


def allowed_hosts(host: str) -> list[str]:
    """Never a wildcard: it would let any web page reach the server by pointing its own name here."""
    machine = socket.gethostname()
    return [*addresses(host), in_url(host), machine, f"{machine.partition('.')[0]}.local"]


def in_url(host: str) -> str:
    return f"[{host}]" if ":" in host else host
