"""Takes a match back on a sheet's form, and leaves every other correction as it is."""

import re

from characters.creation.forms.power_lines import write_new_powers
from characters.creation.numbers import NewPower
from d6.rulebook import Rulebook
from d6.stats import ATTRIBUTES
from exchange.importing.form_data import Typed
from exchange.importing.matching import Remark


def unmatched(remark: Remark, typed: Typed, book: Rulebook) -> Typed | None:
    """The fields that change to put the file's own name in place of the rules'. None if there are none."""
    written, meant = " ".join(re.sub("[,;:()]", " ", remark.written).split()), remark.meant
    if not written:
        return None
    if meant in typed["powers"] and meant in book.powers:
        if book.powers.find(written):
            return None
        lines = [*typed["own_powers"], write_new_powers([NewPower(written, book.powers[meant].skills)])]
        others = [name for name in typed["powers"] if name != meant]
        return {"powers": others, "own_powers": ["\n".join(filter(None, lines))]}
    # A weapon's name by itself is matched as a specialization. Any other skill takes its specializations along.
    skill = re.escape(meant.removeprefix("the specialization "))
    line = re.compile(rf"^(\(A\) )?{skill}(?=:| [0-9])", re.MULTILINE)
    fields = {
        field: [line.sub(lambda found: f"(new) {found[1] or ''}{written.lower()}", text) for text in typed[field]]
        for field in (f"{attribute}_skills" for attribute in ATTRIBUTES)
    }
    return {field: texts for field, texts in fields.items() if texts != typed[field]} or None
