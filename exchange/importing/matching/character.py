"""Matches a written character with a rulebook."""

from collections.abc import Mapping
from dataclasses import replace

from characters.creation.numbers import Numbers
from characters.models import Currency
from characters.sheet.fields import MOST_CREDITS
from characters.sheet.holdings import MOST_POINTS
from characters.sheet.story import NAME, OPEN_TO_ALL, TYPE
from d6.dice import code
from d6.rulebook import Rulebook
from d6.stats import ATTRIBUTES, FALLEN, FORCE_SENSITIVE, MOVE, Kind, Stat
from d6.words import listed
from exchange.formats.parsed import WrittenCharacter, WrittenSkill
from exchange.formats.words import quoted, shortened, species_key
from exchange.importing.matching.gear import recognise_gear
from exchange.importing.matching.names import names_of
from exchange.importing.matching.powers import LONGEST_SPECIES, PowerMatcher
from exchange.importing.matching.remarks import Question, Recognised, Remarks
from exchange.importing.matching.skills import SkillMatcher

FASTEST = 999
USUAL_MOVE = 10

SPECIES = "species"
CHARACTER_POINTS = "character_points"
LAYOUT = "layout"
_NUMBERS = ("character_points", "force_points", "dark_side_points", "credits", "move")


def recognise(written: WrittenCharacter, book: Rulebook, answers: Mapping[str, str] | None = None) -> Recognised:
    """Never raises: what a sheet can't hold becomes a remark. `answers` are to the questions of an earlier call."""
    remarks = Remarks(written)
    if choices := readings_of(written):
        remarks.ask(
            Question(LAYOUT, "Its figures may belong to the labels before them or after. Which is right?", (*choices,))
        )
    written = _with_answers(written, book, answers or {}, remarks)
    template = remarks.line("the type", written.template, TYPE.longest)
    name = _name(written, template, remarks)
    species = _species(written, book, remarks)
    is_holocron = not any(written.attributes.values()) and "holocron" in f"{name} {template}".lower()
    attributes = dict.fromkeys(ATTRIBUTES, 0) if is_holocron else _attributes(written, remarks)
    skills = SkillMatcher(book, attributes, remarks)
    skills.read(written.skills)
    skills.read_force(written.force)
    powers = PowerMatcher(book, remarks)
    powers.read(written)

    stats = {Stat(Kind.ATTRIBUTE, name): pips for name, pips in attributes.items()} | skills.stats | powers.stats
    uses_the_force = any(stat.kind in (Kind.FORCE, Kind.POWER) for stat in stats)
    stats[MOVE] = 0 if is_holocron and written.move is None else _move(written, species, book, remarks)
    stats[FORCE_SENSITIVE] = int(_is_sensitive(written, uses_the_force, remarks))
    stats[FALLEN] = int(written.fallen)
    held = {stat: value for stat, value in stats.items() if value}
    gear, story = tuple(recognise_gear(written.gear, book, remarks, skills.specializations)), _story(written, remarks)
    return Recognised(
        name=name,
        species=species,
        template=template,
        is_creature=written.is_creature,
        numbers=Numbers(held, _balances(written, remarks), tuple(skills.own.values())),
        own_powers=tuple(powers.own.values()),
        gear=gear,
        story=story,
        remarks=remarks.in_order(),
        questions=tuple(remarks.questions),
        is_holocron=is_holocron,
    )


def readings_of(written: WrittenCharacter) -> dict[str, WrittenCharacter]:
    """The two ways to read its layout, if there are two, each under the figures in which it differs."""
    if not written.other_reading:
        return {}
    both = replace(written, other_reading=None), written.other_reading
    first, second = map(_figures, both)
    differences = [each for each in first if each not in second], [each for each in second if each not in first]
    choices = {
        shortened(", ".join(figures), 300) or "None of these": each
        for figures, each in zip(differences, both, strict=True)
    }
    return choices if len(choices) > 1 else {}


def _figures(written: WrittenCharacter) -> list[str]:
    rated = [
        *written.attributes.items(),
        *((skill.name, skill.pips) for skill in written.skills),
        *written.force.items(),
    ]
    numbers = {key.replace("_", " "): getattr(written, key) for key in _NUMBERS}
    figures = [f"{name} {code(pips)}" for name, pips in rated if pips]
    return [each.title() for each in figures + [f"{name} {n}" for name, n in numbers.items() if n is not None]]


def _name(written: WrittenCharacter, template: str, remarks: Remarks) -> str:
    if name := remarks.line("the name", written.name, NAME.longest):
        return name
    remarks.assumed("The file gives no name, so its type stands for one." if template else "The file gives no name.")
    return template


def _species(written: WrittenCharacter, book: Rulebook, remarks: Remarks) -> str:
    """A sheet may name any species, so one that the rules lack is no cause for a remark."""
    text = remarks.line("the species", written.species, LONGEST_SPECIES)
    if written.above_species_minimum:  # a near name is offered in a question instead
        return match.name if (match := names_of(book.species).find(text)) and match.exact else text
    return remarks.match(names_of(book.species), text) or text


def _attributes(written: WrittenCharacter, remarks: Remarks) -> dict[str, int]:
    for name, pips in written.attributes.items():
        if name not in ATTRIBUTES:
            remarks.unread(f"Left out: {quoted(name)}, at {pips} pips, which is not one of the six attributes.")
    lacking = [name.title() for name in ATTRIBUTES if not written.attributes.get(name)]
    if lacking and not written.is_creature and not any(question.blocks for question in remarks.questions):
        remarks.assumed(f"The file gives no dice in {listed(lacking, 'or')}.")
    return {name: remarks.rating(name.title(), written.attributes.get(name, 0)) for name in ATTRIBUTES}


def _move(written: WrittenCharacter, species: str, book: Rulebook, remarks: Remarks) -> int:
    if (move := remarks.count("Move", written.move, FASTEST)) is None:
        move = book.species[species].move.low if species in book.species else USUAL_MOVE
        remarks.assumed(f"With no Move to go by, it is {move}.")
    return move


def _is_sensitive(written: WrittenCharacter, uses_the_force: bool, remarks: Remarks) -> bool:
    if uses_the_force and written.force_sensitive is None:
        remarks.assumed("Taken to be Force-sensitive, having Force skills or powers.")
        return True
    if uses_the_force and not written.force_sensitive:
        remarks.assumed("Kept as not Force-sensitive, as the file says, though it has Force skills or powers.")
    return bool(written.force_sensitive)


def _balances(written: WrittenCharacter, remarks: Remarks) -> dict[Currency, int]:
    amounts = {
        Currency.CP: (written.character_points, MOST_POINTS),
        Currency.FP: (written.force_points, MOST_POINTS),
        Currency.DSP: (written.dark_side_points, MOST_POINTS),
        Currency.CREDITS: (written.credits, MOST_CREDITS),
    }
    return {currency: remarks.count(currency.label, *amount) or 0 for currency, amount in amounts.items()}


def _story(written: WrittenCharacter, remarks: Remarks) -> dict[str, str]:
    told = dict(written.story)
    story = {
        passage.key: remarks.passage(f"“{passage.label}”", told.pop(passage.key, ""), passage.longest)
        for passage in OPEN_TO_ALL
    }
    for key, text in told.items():
        remarks.unread(f"Not read: {quoted(f'{key}: {text}')}")
    return {key: text for key, text in story.items() if text}


def _with_answers(
    written: WrittenCharacter, book: Rulebook, answers: Mapping[str, str], remarks: Remarks
) -> WrittenCharacter:
    """A .swd6.json may leave two things to its owner: an unknown species' minimums, and the points left to spend.

    An answer that is missing, or is none of those on offer, leaves its question open.
    """
    if written.above_species_minimum:
        written = _with_minimums(written, book, answers.get(SPECIES, ""), remarks)
    if written.points_history:
        written = _with_points(written, answers.get(CHARACTER_POINTS, "").strip(), remarks)
    return written


def _with_minimums(written: WrittenCharacter, book: Rulebook, answer: str, remarks: Remarks) -> WrittenCharacter:
    name = answer.strip() or written.species
    match = names_of(book.species).find(name)
    # A near name won't do, since every number on the sheet would then be a guess.
    if not match or species_key(match.name) != species_key(name):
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
