"""The web server: uvicorn, with Django in a pool of threads behind it, and the streams of live updates beside it."""

import errno
import ipaddress
import os
import socket

import uvicorn
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from jedi.setup_error import SetupError

GRACE = 5  # seconds for the requests under way when told to stop


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, ValueError, TypeError) as error:
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                advice = f"Port {port} is in use. Stop what is using it, or choose another with --port."
            case errno.EACCES:
                advice = f"Only root may use port {port}. Choose one above 1023 with --port."
            case _:
                advice = f"Can't listen on {host}. Give --host an address of this machine, or 0.0.0.0 for all of them."
        raise SetupError(advice) from error
    # Connections inherit this. asyncio sets it only on sockets of its own making, and without it a reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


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


def build() -> uvicorn.Server:
    # These import models, and this module is loaded before Django is set up.
    from jedi.guards.bodies import WholeBodies
    from jedi.live.hub import Hub
    from jedi.live.route import WithStreams
    from jedi.live.server import LiveServer

    hub = Hub()
    django = WSGIMiddleware(get_wsgi_application(), workers=settings.REQUEST_THREADS)  # type: ignore[arg-type]
    config = uvicorn.Config(
        WholeBodies(WithStreams(django, hub)),
        lifespan="off",
        ws="none",
        log_config=None,
        access_log=False,  # invitation links are secrets
        server_header=False,
        forwarded_allow_ips=trusted_proxies(),
        timeout_graceful_shutdown=GRACE,
    )
    return LiveServer(config, hub)
