"""An import as a whole: its reviews or its rows, and saving those that are ticked."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from campaigns.batch import collect, save
from campaigns.refusal import Code, Refusal
from characters.house_rules.powers import CampaignPowers
from characters.models import Character, Opening
from characters.rules.lore import lore
from characters.rules.rulebook import rulebook_for
from exchange.importing.models import Import, ImportedItem
from exchange.importing.reviews import CharacterReview, CheckedSheet, CheckedShip, Review, ShipReview
from exchange.importing.spreadsheets.comparing import PowerRow, compare
from play.models import Ship

Checked = CheckedSheet | CheckedShip


def reviews_of(batch: Import, items: Iterable[ImportedItem]) -> list[Review[Any]]:
    book = rulebook_for(batch.member)
    return [(ShipReview if item.kind == ImportedItem.Kind.SHIP else CharacterReview)(item, book) for item in items]


def save_sheets(batch: Import, items: Iterable[ImportedItem]) -> int:
    """Save each as it stands, and count those saved. One that can't be stays behind, and says why."""
    checked: list[Checked] = []
    for review in reviews_of(batch, items):
        if review.questions:
            review.item.keep(refusal="It has a question to answer first.")
        elif (form := review.form()).is_valid():
            checked.append(review.checked(form))
        else:
            faults = [f"{bound.label}: {error}" for bound in form for error in bound.errors]
            review.item.keep(refusal=" ".join([*faults, *map(str, form.non_field_errors())]))
    with batch.saving(batch.member.user):
        return _save_those_allowed(batch, checked) if checked else 0


def _save_those_allowed(batch: Import, checked: Sequence[Checked]) -> int:
    """After a refusal, each half is tried by itself."""
    try:
        save_all(batch, checked)
    except Refusal as refusal:
        if half := len(checked) // 2:
            return _save_those_allowed(batch, checked[:half]) + _save_those_allowed(batch, checked[half:])
        checked[0].item.keep(refusal=str(refusal))
        return 0
    return len(checked)


def save_all(batch: Import, checked: Sequence[Checked]) -> list[Character | Ship]:
    """All or none, inside `batch.saving`. Each item's `saved_as` is then the address of what it became."""
    campaign, by = batch.member.campaign, batch.member.user
    items = [each.item for each in checked]
    made: list[Character | Ship] = []
    with campaign.locked():
        waiting = batch.items.filter(pk__in=[item.pk for item in items])
        if saved := waiting.exclude(saved_as="").first():
            raise Refusal(f"{saved} is saved already.", code=Code.ALREADY_DONE)
        if sheets := [each for each in checked if isinstance(each, CheckedSheet)]:
            characters = Opening.objects.enter_all(campaign, [each.sheet for each in sheets], by=by)
            made += characters
            with collect():
                for character, (item, _, rows) in zip(characters, sheets, strict=True):
                    item.saved_as = character.get_absolute_url()
                    for row in rows:
                        save(row(character=character))
        for item, card in (each for each in checked if isinstance(each, CheckedShip)):
            made.append(ship := Ship.objects.launch(campaign, card.cleaned_data, by=by))
            item.saved_as = ship.get_absolute_url()
            for weapon in card.parts:
                if weapon.is_included:
                    ship.mount(weapon.values, by=by)
        ImportedItem.objects.bulk_update(items, ["saved_as"])
        waiting.update(refusal="")
    return made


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
            raise Refusal("Tick at least one power to save.", code=Code.INVALID)
        CampaignPowers(batch.member.campaign).load([row.rewrite for row in rows], by=batch.member.user)
    return rows
