"""The web server: uvicorn, with Django in a pool of threads behind it, and the streams of live updates beside it."""

from importlib import import_module

import uvicorn
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from jedi.hosting.serving.proxies import trusted_proxies

GRACE = 5  # seconds for the requests under way when told to stop


def build() -> uvicorn.Server:
    # These import models, and this module is loaded before Django is set up.
    from jedi.hosting.limits.bodies import WholeBodies
    from jedi.hosting.live.hub import Hub
    from jedi.hosting.live.route import WithStreams
    from jedi.hosting.live.server import LiveServer

    import_module(settings.ROOT_URLCONF)  # and with it every view, or the first request would wait for them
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
