"""A GM makes an accepted sheet read as it should."""

from collections import Counter
from collections.abc import Mapping

from campaigns.models import User
from campaigns.refusal import Code, Refusal, require_reason
from characters.creation.numbers import Numbers
from characters.sheet.character import Character
from characters.sheet.ledger import Entry


class StaleSheet(Refusal):
    """The ledger moved on while a form was open, and the GM may have meant to change the same numbers."""

    def __init__(self, character: Character, version: int) -> None:
        since = character.entries.filter(sequence__gt=version).prefetch_related("lines")
        news = [f"{entry} ({', '.join(map(str, [*entry.lines.all(), *entry.changes]))})" for entry in since[:5]]
        super().__init__(
            f"{character}'s sheet changed while this form was open: {'; '.join(news)}.",
            "Nothing is saved yet. Save again to change just what you have edited here.",
            code=Code.STALE,
        )


def correct(
    character: Character,
    numbers: Numbers,
    details: Mapping[str, str],
    *,
    by: User,
    reason: str,
    version: int | None = None,
    opened: int | None = None,
    seen: int | None = None,
) -> None:
    """`version` is the ledger's length when the GM opened the form, and `seen` when they were last told of changes.

    Back brings what was typed into a newer form, which shows the other numbers as of `opened`. A number that is still
    as either form showed it is left as it now stands.
    """
    with character.changing(by) as member:
        member.require_gm()
        character.require_accepted()
        latest = character.ledger_version()
        if version is not None and latest not in (version, seen):
            raise StaleSheet(character, seen or version)
        character.describe(details)
        sheet, balances = character.sheet(), character.balances()
        versions = {each for each in (version, opened) if each is not None} or {latest}
        shown = [_numbers_at(character, each) for each in versions]
        typed = {stat: 0 for each in shown for stat in each.stats} | dict(numbers.stats)
        values = {stat: value for stat, value in typed.items() if all(value != s.stats.get(stat, 0) for s in shown)}
        amounts = {
            currency: held - balances[currency]
            for currency, held in numbers.balances.items()
            if all(held != each.balances[currency] for each in shown)
        }
        if sheet.with_values(values) != sheet or any(amounts.values()):
            require_reason(reason)
            numbers.add_own_skills(character.campaign)
            summary = "Corrected by the GM"
            Entry.objects.record(
                character, Entry.Kind.CORRECTION, summary, by=by, amounts=amounts, values=values, reason=reason
            )
            character.tell(f"The GM corrected {character}'s sheet: {reason}", unless=by)


def _numbers_at(character: Character, version: int) -> Numbers:
    stats, balances = dict(character.sheet().stats), Counter(character.balances())
    for entry in character.entries.filter(sequence__gt=version).order_by("-sequence").prefetch_related("lines"):
        stats.update((change.stat, change.before) for change in entry.changes)
        balances.subtract(entry.amounts)
    return Numbers(stats, balances)
