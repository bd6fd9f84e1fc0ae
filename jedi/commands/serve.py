import os
from contextlib import suppress
from pathlib import Path

import django
from django.db import connection

from jedi import schema, server, startup
from jedi.addresses import addresses, allowed_hosts


def run(folder: Path, *, host: str, port: int, demo: bool) -> int:
    # The port comes first, so that one in use is reported before any slow work.
    with suppress(KeyboardInterrupt), server.listen(host, port) as listener, startup.environment(folder):
        os.environ["ALLOWED_HOSTS"] = ",".join([os.environ.get("ALLOWED_HOSTS", ""), *allowed_hosts(host)])
        django.setup()
        url, *others = (f"http://{address}:{listener.getsockname()[1]}" for address in addresses(host))
        notes = prepare(url, demo=demo)
        web = server.build()
        also = f" (also {', '.join(others)})" if others else ""
        print(f"Jedi Tracker is at {url}/{also}", *notes, "Press Ctrl-C to stop.", sep="\n\n", flush=True)
        web.run([listener])
    return 0


def prepare(url: str, *, demo: bool) -> list[str]:
    """Get the data ready, and return what the host needs to be told."""
    from campaigns.models import Invitation
    from powers.catalogue import built_in

    built_in()  # a mistake in its files should stop the start, not a player's page
    notes = []
    with schema.setup_lock():
        schema.migrate()
        if invitation := Invitation.objects.for_first_host():
            notes.append(f"Create the host's account with this one-time link:\n  {url}{invitation.get_absolute_url()}")
        if demo:
            notes.append(build_demo())
    connection.close()  # the request threads need the whole pool
    return notes


def build_demo() -> str:
    from jedi import demo

    rows = [("Username", "Password", "Role"), *demo.build()]
    lines = (f"  {username:<12}  {password:<20}  {role}" for username, password, role in rows)
    return "\n".join(["Sign in to the demo campaign:", *lines])
