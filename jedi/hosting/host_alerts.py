"""What a host is told at the top of every page."""

from django.http import HttpRequest

from jedi.hosting import disk
from jedi.hosting.backup.failure import backup_failure

PROBING_PAGES = ("home", "accounts")  # the probe is too slow for every tap at the table


def host_alerts(request: HttpRequest) -> list[str]:
    if not getattr(getattr(request, "user", None), "is_host", False):
        return []
    alerts = []
    probing = request.resolver_match and request.resolver_match.url_name in PROBING_PAGES
    if disk.database_is_full() if probing else disk.private_database_is_full():
        alerts.append("The database's disk is full, or very nearly. Make room, or changes can't be saved.")
    if failure := backup_failure.get():
        alerts.append(f"The automatic backup failed, and is tried again every few minutes. {failure}")
    return alerts
