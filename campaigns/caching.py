"""Values kept in Django's cache under one of a campaign's revisions, so that no worker has to be told of a change."""

from collections.abc import Callable, Collection
from typing import TypeVar

from django.core.cache import cache
from django.db import connection

from campaigns import batch
from campaigns.models import Campaign
from campaigns.writes import REVISIONS, Extent, open_write

V = TypeVar("V")


def until_changed(campaign: Campaign, extent: Extent, name: str, read: Callable[[], V]) -> V:
    """Cached until a write of at least this extent."""
    return each_until_changed(campaign, extent, name, [0], lambda _: {0: read()})[0]


def each_until_changed(
    campaign: Campaign, extent: Extent, name: str, ids: Collection[int], read: Callable[[list[int]], dict[int, V]]
) -> dict[int, V]:
    """The same for many. `read` is given all the ids that are missing."""
    if (write := open_write(campaign.pk)) and write.extent >= extent:
        return read([*ids])
    keys, revision = {pk: f"{name}:{campaign.pk}:{pk}" for pk in ids}, getattr(campaign, REVISIONS[extent])
    stored = {pk: cache.get(key, (None, None)) for pk, key in keys.items()}
    values = {pk: value for pk, (stored_under, value) in stored.items() if stored_under == revision}
    if missing := [pk for pk in keys if pk not in values]:
        values |= read(missing)
        if not connection.in_atomic_block or (write and write.campaign is campaign) or _is_current(campaign):
            cache.set_many({keys[pk]: (revision, values[pk]) for pk in missing})
    return values


def _is_current(campaign: Campaign) -> bool:
    """A transaction may have written since this instance was loaded, and may yet roll back."""
    same = Campaign.objects.filter(pk=campaign.pk, cache_revision=campaign.cache_revision)
    return batch.cached(("is current", campaign.cache_revision), same.exists)
