"""An import as a whole: its reviews or its rows, and saving those that are ticked."""

from collections.abc import Collection, Iterable, Sequence

from campaigns.refusal import Refusal
from characters.house_rules.powers import CampaignPowers
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook_for
from exchange.importing.models import Import, ImportedItem
from exchange.importing.reviews import CharacterReview, ShipReview
from exchange.importing.spreadsheets.comparing import PowerRow, compare

AnyReview = CharacterReview | ShipReview


def reviews_of(batch: Import, items: Iterable[ImportedItem]) -> list[AnyReview]:
    book = rulebook_for(batch.member)
    return [(ShipReview if item.kind == ImportedItem.Kind.SHIP else CharacterReview)(item, book) for item in items]


def save_sheets(batch: Import, items: Iterable[ImportedItem]) -> int:
    """Save each as it stands, and count those saved. One that can't be stays behind, and says why."""
    saved = 0
    for review in reviews_of(batch, items):
        try:
            if review.questions:
                raise Refusal("It has a question to answer first.")
            form = review.form()
            if not form.is_valid():
                faults = [f"{bound.label}: {error}" for bound in form for error in bound.errors]
                raise Refusal(*faults, *map(str, form.non_field_errors()))
            review.save(form)  # type: ignore[arg-type]
            saved += 1
        except Refusal as refusal:
            review.item.keep(refusal=str(refusal))
    return saved


def rows_of(batch: Import) -> dict[ImportedItem, PowerRow]:
    items = list(batch.items.all())
    cells = [item.typed or item.written for item in items]
    return dict(
        zip(items, compare(cells, lore(batch.member.campaign).amended, rulebook_for(batch.member)), strict=True)
    )


def tick(batch: Import, offered: Collection[int], ticked: Collection[int]) -> None:
    batch.items.filter(number__in=offered).update(ticked=False)
    batch.items.filter(number__in=ticked).update(ticked=True)


def save_powers(batch: Import) -> Sequence[PowerRow]:
    """The rows are compared again under the lock, so that one changes only what it has columns for."""
    with batch.saving(batch.member.user):
        rows = [row for item, row in rows_of(batch).items() if item.ticked and row.can_be_saved]
        if not rows:
            raise Refusal("Tick at least one power to save.")
        CampaignPowers(batch.member.campaign).load([row.rewrite for row in rows], by=batch.member.user)
    return rows
