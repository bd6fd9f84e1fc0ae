"""A view that takes files says how large they may be. `jedi.hosting.limits.sizes` holds requests to it."""

from collections.abc import Callable
from typing import TypeVar

View = TypeVar("View", bound=Callable[..., object])

MEGABYTE = 1024 * 1024
USUAL_MEGABYTES = 2


def takes_up_to(*, megabytes: int) -> Callable[[View], View]:
    """Let a signed-in user send this view more than the usual. The form around the upload is not counted."""

    def mark(view: View) -> View:
        view.most_megabytes = megabytes  # type: ignore[attr-defined]
        return view

    return mark


def reads_a_kept_file(view: View) -> View:
    """It needs as much memory as the upload did, so it waits for its turn as an upload does."""
    view.reads_a_kept_file = True  # type: ignore[attr-defined]
    return view


def reads_a_file(view: Callable[..., object], method: str | None) -> bool:
    return hasattr(view, "reads_a_kept_file") or (method == "POST" and allowance(view) > USUAL_MEGABYTES)


def allowance(view: Callable[..., object]) -> int:
    return max(getattr(view, "most_megabytes", 0), USUAL_MEGABYTES)
