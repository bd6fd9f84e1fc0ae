"""The columns of a spreadsheet of powers. The first heading of each is the one that an export writes."""

from collections.abc import Iterable, Iterator

from d6.powers import slugify, spelling
from powers.own.forms import MOST_EFFECTS, MOST_RESULTS
from powers.own.part_forms import MOST_TABLES

Cells = dict[str, str]  # by column. A column that the spreadsheet lacks is absent, and a blank cell is ""
Headings = dict[str, tuple[str, ...]]

OVERFLOW = "overflow"  # the cells past a row's last column

_MAIN: Headings = {
    "requires": (
        *("Requires", "Required powers", "Required power", "Required", "Requirements", "Needs"),
        *("Prerequisites", "Prerequisite", "Prerequisite powers", "Prereqs", "Prereq"),
    ),
    "kept_up": ("Kept up", "Keep up", "Up", "Sustained", "Maintained", "Upkeep"),
    "time_to_use": ("Time to use", "Time", "Activation time"),
    "force_points": ("Force Points", "Force Point", "Force Point cost", "FP"),
    "dark_side_points": ("Dark Side Points", "Dark Side Point", "Dark side", "Dark side warning", "Dark", "DSP"),
    "secret": ("Secret", "GM only"),
    "summary": ("Summary", "Short description"),
    "description": ("Effect", "Effects", "Description", "What it does", "Rules", "Text", "Notes"),
}
# Where a sheet has both, one of these says what may be done, and the other only what is so just now.
_CAN_BE_KEPT_UP = ("Can keep up", "Can be kept up", "May be kept up")
_SHARED: Headings = {
    "skills": ("Skills", "Skill", "Force skills", "Force skill", "Skills used", "Type", "Category"),
    "difficulty": ("Difficulty", "Diff", "DC", "TN"),
}
_ROLL_DETAILS = {
    "proximity": "proximity",
    "relationship": "relationship",
    "extras": "harder or easier when",
    "rolls": "they roll",
    "counts": "their total",
    "only_if": "only if",
    "for_all": "the best rolls for all",
    **{
        f"{key}{n}": f"{word} {n + 1}"
        for n in range(MOST_TABLES)
        for key, word in [("ask", "ask"), ("rows", "answers")]
    },
}
EFFECT_TERMS = ("on", "note", "only_if", "when", "unless", "stays")  # which a download from 0.1.0 lacks
_EFFECT_DETAILS = ("does", "amount", "skill", "rounds", "margin", "starts", *EFFECT_TERMS)
_RESULT_DETAILS = ("skill", "by", "columns", "rows", "damage")
TICKS = ("many_targets", "for_all", "stays")


def roll_column(skill: str) -> str:
    return f"roll-{slugify(skill)}"


def main_columns(force_skills: Iterable[str]) -> Headings:
    rolls = {
        roll_column(skill): (skill.capitalize(), *(f"{skill} {word}" for word in ("difficulty", "diff", "DC", "TN")))
        for skill in force_skills
    }
    return {"name": ("Name", "Power", "Power name", "Force power", "Force powers", "Powers", "Title"), **rolls, **_MAIN}


def detail_columns(force_skills: Iterable[str]) -> Headings:
    """The rest of a power, under the names and in the notation of the fields of its form."""
    return {column: (heading,) for column, heading in _details(force_skills)}


def _details(force_skills: Iterable[str]) -> Iterator[tuple[str, str]]:
    yield from [("usable_by", "Usable by"), ("dropped_by", "Dropped by"), ("kept_up_terms", "Kept up on these terms")]
    yield "dark_side_if", "More Dark Side Points when"
    yield from [("many_targets", "Several targets"), ("dice_per_further_target", "Dice off for each further target")]
    for skill in force_skills:
        for key, words in _ROLL_DETAILS.items():
            yield f"{roll_column(skill)}-{key}", f"{skill.capitalize()}: {words}"
    for index in range(MOST_EFFECTS):
        for key in _EFFECT_DETAILS:
            yield f"effect-{index}-{key}", f"On the sheet {index + 1}: {key.replace('_', ' ')}"
    for index in range(MOST_RESULTS):
        for key in _RESULT_DETAILS:
            yield f"result-{index}-{key}", f"Result table {index + 1}: {key}"


def all_columns(force_skills: Iterable[str]) -> Headings:
    return main_columns(force_skills) | _SHARED | detail_columns(force_skills)


def by_heading(force_skills: Iterable[str]) -> dict[str, str]:
    """From the spelling of a heading to its column. Of two headings for one column, the earlier here is read."""
    pairs = [(heading, column) for column, headings in all_columns(force_skills).items() for heading in headings]
    pairs[:0] = [(heading, "kept_up") for heading in _CAN_BE_KEPT_UP]
    return {spelling(heading): column for heading, column in pairs}
