"""The two things that a .swd6.json leaves to its owner: an unknown species' minimums, and the points left to spend."""

from collections.abc import Mapping
from dataclasses import replace

from characters.sheet.holdings import MOST_POINTS
from d6.rulebook import Rulebook
from exchange.formats.parsed import WrittenCharacter, WrittenSkill
from exchange.formats.words import as_spoken, quoted
from exchange.importing.matching import index
from exchange.importing.matching.remarks import Remarks
from exchange.importing.matching.results import Question

SPECIES = "species"
CHARACTER_POINTS = "character_points"


def with_answers(
    written: WrittenCharacter, book: Rulebook, answers: Mapping[str, str], remarks: Remarks
) -> WrittenCharacter:
    """An answer that is missing, or is none of those on offer, leaves its question open."""
    if written.above_species_minimum:
        written = _with_minimums(written, book, answers.get(SPECIES, ""), remarks)
    if written.points_history:
        written = _with_points(written, answers.get(CHARACTER_POINTS, "").strip(), remarks)
    return written


def _with_minimums(written: WrittenCharacter, book: Rulebook, answer: str, remarks: Remarks) -> WrittenCharacter:
    name = answer.strip() or written.species
    match = index.species_names(book).find(name)
    # A near name won't do, since every number on the sheet would then be a guess.
    if not match or as_spoken(match.name) != as_spoken(name):
        unknown = f"{quoted(name)} is not a species here" if name else "it names no species"
        hint = f" Perhaps {match.name}'s." if match else ""
        text = f"The file counts attributes from the species' minimums, and {unknown}. Whose minimums apply?{hint}"
        remarks.ask(Question(SPECIES, text, tuple(sorted(book.species)), blocks=True))
        return replace(written, attributes={}, move=None, skills=[skill for skill in written.skills if skill.advanced])
    species = book.species[match.name]
    if answer.strip():
        remarks.assumed(f"Attributes are counted from the minimums of {species.name}, as answered.")
    else:
        remarks.assumed(f"Attributes are counted from the minimums that {species.name} has here. Check them.")
        if not match.exact:
            remarks.matched(name, species.name)
    least = {attribute: span.low for attribute, span in species.attributes.items()}

    def in_full(skill: WrittenSkill) -> WrittenSkill:
        if skill.advanced or skill.pips is None:
            return skill
        return replace(skill, pips=skill.pips + least.get(skill.attribute, 0))

    return replace(
        written,
        species=written.species if answer.strip() and written.species else species.name,
        attributes={attribute: least.get(attribute, 0) + pips for attribute, pips in written.attributes.items()},
        skills=list(map(in_full, written.skills)),
        move=species.move.low + (written.move or 0),
    )


def _with_points(written: WrittenCharacter, answer: str, remarks: Remarks) -> WrittenCharacter:
    if answer.isascii() and answer.isdecimal() and len(answer) < 10 and int(answer) <= MOST_POINTS:
        return replace(written, character_points=int(answer))
    remarks.ask(Question(CHARACTER_POINTS, f"How many Character Points are left to spend? {written.points_history}"))
    return written
