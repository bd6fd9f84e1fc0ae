"""A campaign's powers as rows. Reading them back changes nothing, and in another campaign makes the same powers."""

from functools import lru_cache

from campaigns.web.form_data import untouched
from d6.powers import Catalogue, Power
from d6.rulebook import Rulebook
from exchange.formats.cells import Cell
from exchange.importing.spreadsheets.columns import TICKS, Cells, detail_columns, main_columns, roll_column
from exchange.importing.spreadsheets.notation import ALWAYS, VARIES
from powers.own import SOURCE
from powers.own.catalogue import AmendedCatalogue
from powers.own.forms import PowerForm


def power_rows(amended: AmendedCatalogue, book: Rulebook) -> list[list[Cell]]:
    """The header, the campaign's own powers, then the rest. A column of details is there only if a power needs it."""
    powers = sorted((amended.powers[name] for name in amended.catalogue), key=lambda power: power.source != SOURCE)
    rows = [cells_of(power, book, secret=power.name in amended.secrets) for power in powers]
    details = detail_columns(book.force_skills).items()
    columns = main_columns(book.force_skills) | {key: names for key, names in details if any(r.get(key) for r in rows)}
    lines = [[names[0] for names in columns.values()], *([row.get(key, "") for key in columns] for row in rows)]
    return [[int(text) if text in _COUNTS else text for text in line] for line in lines]


_COUNTS = frozenset(map(str, range(1001)))


def fields_of(power: Power, book: Rulebook) -> Cells:
    """A power's form, as it opens."""
    return dict(_fields(power, book.force_skills))


@lru_cache(maxsize=512)
def _fields(power: Power, force_skills: tuple[str, ...]) -> Cells:
    """Building a hundred forms is most of a download. The rest of a rulebook gives them only their choices."""
    form = PowerForm(None, power=power, book=Rulebook(Catalogue(()), force_skills=force_skills))
    return {name: values[0] for name, values in untouched(form, *form.rolls, *form.effects).items() if values}


def cells_of(power: Power, book: Rulebook, *, secret: bool, fields: Cells | None = None) -> Cells:
    fields = fields or fields_of(power, book)
    rolls = {column: fields[f"{column}-base"] or VARIES for column in map(roll_column, power.skills)}
    return {
        **fields,
        **rolls,
        **{name: "yes" for name, text in fields.items() if text and name.endswith(TICKS)},
        "name": power.name,
        "requires": ", ".join(sorted(power.requires)),
        "kept_up": ALWAYS if power.always_up else "yes" if power.kept_up else "no",
        "dropped_by": fields["dropped_by"] if power.kept_up else "",
        "secret": "yes" if secret else "no",
    }
