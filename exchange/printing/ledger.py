"""A character's ledger as a spreadsheet's rows, oldest first. Each column of amounts adds up to its last balance."""

from collections.abc import Iterator

from campaigns.models import Member
from characters.models import Character, Currency, Entry
from characters.sheet.game import game_of
from characters.sheet.ledger import Change
from exchange.formats.cells import Cell

HEADINGS = ("Entry", "Day", "Time (UTC)", "Adventure", "Kind", "Summary")
LAST_HEADINGS = ("Changes", "Reason", "By", "Undoes", "Undone by", "Written elsewhere")


def ledger_rows(character: Character, reader: Member) -> Iterator[list[Cell]]:
    game = game_of(character.campaign)
    balances = dict.fromkeys(game.currencies, 0)
    pairs = ((currency.label, f"{currency.label}, balance") for currency in balances)
    yield [*HEADINGS, *(heading for pair in pairs for heading in pair), *LAST_HEADINGS]
    entries = character.entries.order_by("sequence").select_related("actor", "adventure", "undoes", "undone_by")
    for entry in map(game.secrets(character, reader).redact, entries.prefetch_related("lines")):
        amounts = entry.amounts
        balances |= {Currency(line.currency): line.balance for line in entry.lines.all()}
        numbers = (number for currency in balances for number in (amounts.get(currency), balances[currency]))
        yield [*_what(entry), *numbers, *_why(entry)]


def _what(entry: Entry) -> list[Cell]:
    time = entry.created_at.strftime("%Y-%m-%d %H:%M:%S")
    return [entry.sequence, entry.day, time, str(entry.adventure or ""), entry.get_kind_display(), entry.summary]


def _why(entry: Entry) -> list[Cell]:
    return [
        "; ".join(map(_change, entry.changes)),
        entry.reason,
        str(entry.actor),
        entry.undoes.sequence if entry.undoes else None,
        entry.undone_by.sequence if entry.is_undone else None,
        entry.elsewhere,
    ]


def _change(change: Change) -> str:
    """The page's “+ Telekinesis” would need guarding as a formula."""
    stat = change.stat
    return f"{stat} {stat.show(change.before)} → {stat.show(change.after)}"
