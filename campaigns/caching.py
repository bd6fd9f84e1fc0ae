"""Values kept in Django's cache under one of a campaign's revisions, so that no worker has to be told of a change."""

from collections.abc import Callable
from typing import TypeVar, cast

from django.core.cache import cache
from django.db import connection

from campaigns.models import Campaign
from campaigns.writes import open_write

V = TypeVar("V")


def until_changed(campaign: Campaign, name: str, read: Callable[[], V]) -> V:
    """Rolls, rounds and wounds are no change."""
    write = open_write(campaign.pk)
    return read() if write and write.invalidates_pages else _cached(campaign, "cache_revision", name, read)


def until_tables_change(campaign: Campaign, name: str, read: Callable[[], V]) -> V:
    write = open_write(campaign.pk)
    return read() if write and write.invalidates_rules else _cached(campaign, "rules_revision", name, read)


def _cached(campaign: Campaign, field: str, name: str, read: Callable[[], V]) -> V:
    key, revision = f"{name}:{campaign.pk}", getattr(campaign, field)
    stored_under, value = cache.get(key, (None, None))
    if stored_under != revision:
        value = read()
        # A transaction may have written since this instance was loaded, and may yet roll back.
        if not connection.in_atomic_block or Campaign.objects.filter(pk=campaign.pk, **{field: revision}).exists():
            cache.set(key, (revision, value))
    return cast(V, value)
