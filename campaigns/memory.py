"""What this process has worked out about a campaign, kept for as long as the campaign's stamp stays the same.

Any write under the lock gives the campaign a new, random stamp, and every request reads the stamp afresh. So nothing
has to be told to forget, whichever server took the write.
"""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextvars import ContextVar
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from uuid import UUID

from django.http import HttpRequest, HttpResponse

if TYPE_CHECKING:
    from campaigns.models import Campaign

MOST_BYTES = 12_000_000
OVERHEAD = 500  # bytes, to keep anything at all

Value = TypeVar("Value")
Handler = Callable[[HttpRequest], HttpResponse]


class Kept(NamedTuple):
    version: object
    value: Any
    size: int


class Memory:
    """One version of each subject. When it is full, whatever has gone unused for longest makes way."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, Kept] = OrderedDict()
        self._size = 0
        self._lock = Lock()

    def get(self, subject: Hashable) -> Kept | None:
        with self._lock:
            if kept := self._kept.get(subject):
                self._kept.move_to_end(subject)
            return kept

    def put(self, subject: Hashable, kept: Kept) -> None:
        with self._lock:
            replaced = self._kept.pop(subject, None)
            self._kept[subject] = kept
            self._size += kept.size - (replaced.size if replaced else 0)
            while self._size > MOST_BYTES:
                self._size -= self._kept.popitem(last=False)[1].size


_memory = Memory()
# The stamp that this request first saw of each campaign. None where the memory is not to be used.
_stamps: ContextVar[dict[int, UUID] | None] = ContextVar("stamps", default=None)


def remembered(
    campaign: "Campaign",
    subject: Hashable,
    make: Callable[[], Value],
    *,
    size: Callable[[Value], int] = lambda _: 0,
    of: object = None,
) -> Value:
    """What `make` gives, which nobody may then change: other threads have it too.

    `subject` says whose it is, and `of` is whatever else it rests on that leaves the stamp as it was.
    """
    note_stamp(campaign)
    if _stamps.get() is None:
        return make()
    subject, version = (campaign.pk, subject), (campaign.stamp, of)
    if not (kept := _memory.get(subject)) or kept.version != version:
        value = make()
        _memory.put(subject, kept := Kept(version, value, OVERHEAD + size(value)))
    return kept.value  # type: ignore[no-any-return]


def note_stamp(campaign: "Campaign") -> None:
    """A request that meets two stamps, as by waiting for the lock, holds rows from both sides of someone's write."""
    if (stamps := _stamps.get()) is not None and stamps.setdefault(campaign.pk, campaign.stamp) != campaign.stamp:
        distrust()


def distrust() -> None:
    """For the rest of a request that has written: its stamps are old, and what it reads may yet be rolled back."""
    _stamps.set(None)


def remembering(get_response: Handler) -> Handler:
    """Only in a request is a campaign sure to have just been loaded, and its stamp with it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        token = _stamps.set({})
        try:
            return get_response(request)
        finally:
            _stamps.reset(token)

    return middleware
