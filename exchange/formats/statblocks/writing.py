"""A character as a plain stat block, to paste in a forum."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from d6.dice import code
from d6.gear import bonus
from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES
from d6.words import listed, sentence
from exchange.formats.parsed import Unreadable, WrittenCharacter, WrittenGear, WrittenShip, WrittenSkill
from exchange.formats.statblocks.characters import CREATURE_ATTRIBUTES
from exchange.formats.statblocks.labels import BULLET, NO_ATTRIBUTES, STATEMENTS
from exchange.formats.statblocks.reading import read
from exchange.formats.statblocks.verbatim import marked

MOST_TRIES = 60
MOST_REREAD = 500_000  # characters, over all the tries

_NUMBERS = {
    "force_points": "Force Points",
    "dark_side_points": "Dark Side Points",
    "character_points": "Character Points",
    "move": "Move",
    "credits": "Credits",
}
_STORY = {
    "abilities": "Special Abilities",
    "description": "Description",
    "personality": "Personality",
    "background": "Background",
    "objectives": "Objectives",
    "connections": "Connections",
    "kin": "Force-sensitive Kin",
    "quote": "Quote",
}
_GEAR = {"weapon": "Weapons", "armor": "Armor", "item": "Items", "": "Equipment"}
_POWER_GROUPS = [skills for size in range(4) for skills in combinations(FORCE_SKILLS, size)]
_SENTENCES = {meaning: sentence for sentence, meaning in STATEMENTS.items()}


def write(character: WrittenCharacter) -> str:
    """The block reads back as the same character. Words are put between ‹ and › only where it otherwise would not.

    The reader is the judge of that: words lose their marks by halves, for as long as it reads the same.
    """
    exact = _Writer(character, bare=set())
    block = exact.block()
    meant = _read_back(block)
    bare: set[str] = set()
    waiting = deque([sorted(exact.texts, key=lambda text: (not text.isalpha(), len(text), text))])
    for _ in range(min(max(MOST_REREAD // len(block), 3), MOST_TRIES)):
        if not waiting:
            break
        texts = waiting.popleft()
        if _read_back(plainer := _Writer(character, bare | set(texts)).block()) == meant:
            block, bare = plainer, bare | set(texts)
        elif half := len(texts) // 2:
            waiting += [texts[:half], texts[half:]]
    return block


def _read_back(block: str) -> list[WrittenCharacter | WrittenShip]:
    try:
        return [replace(each, assumed=[]) for each in read(block)]
    except Unreadable:
        return []


class _Writer:
    """In the books' order. The character's own words stand between ‹ and ›, unless they are among the `bare`."""

    def __init__(self, character: WrittenCharacter, bare: set[str]) -> None:
        self.character, self.bare = character, bare
        self.texts: set[str] = set()

    def words(self, text: str) -> str:
        self.texts.add(text)
        return text if text in self.bare else marked(text)

    def block(self) -> str:
        story = self.character.story
        passages = [[f"{label}: {self.words(story[key])}"] for key, label in _STORY.items() if story.get(key)]
        parts = [self._heading(), self._attributes(), self._force(), self._numbers(), self._equipment(), *passages]
        return "\n\n".join(filter(None, map("\n".join, parts))) + "\n"

    def _heading(self) -> Iterator[str]:
        character = self.character
        for label, value in (("", character.name), ("Type: ", character.template), ("Species: ", character.species)):
            if value:
                yield label + self.words(value)
        if character.is_creature or set(character.attributes) == CREATURE_ATTRIBUTES:
            yield _SENTENCES["is_creature", character.is_creature]

    def _attributes(self) -> Iterator[str]:
        attributes, skills = self.character.attributes, self.character.skills
        if not attributes:
            yield NO_ATTRIBUTES
        for name in ATTRIBUTES:
            under = [self._skill(skill) for skill in skills if skill.attribute == name]
            if name in attributes or under:
                yield f"{name.upper()} {code(attributes[name])}" if name in attributes else name.upper()
            if under:
                yield f"  {', '.join(under)}"
        if others := [self._skill(skill) for skill in skills if skill.attribute not in ATTRIBUTES]:
            yield f"Skills: {', '.join(others)}"

    def _skill(self, skill: WrittenSkill) -> str:
        name = ": ".join(map(self.words, filter(None, (skill.name, skill.specialization))))
        return f"{'(A) ' if skill.advanced else ''}{name}{'' if skill.pips is None else f' {code(skill.pips)}'}"

    def _force(self) -> Iterator[str]:
        character = self.character
        rated = [f"{name.title()} {code(character.force[name])}" for name in FORCE_SKILLS if name in character.force]
        rated += [
            f"{sentence(self.words(name))} {code(pips)}"
            for name, pips in character.force.items()
            if name not in FORCE_SKILLS
        ]
        if rated:
            yield f"Force Skills: {', '.join(rated)}"
        yield from self._powers()
        if character.force_sensitive is not None:
            yield _SENTENCES["force_sensitive", character.force_sensitive]
        if character.fallen:
            yield _SENTENCES["fallen", True]

    def _powers(self) -> Iterator[str]:
        character = self.character
        groups: dict[tuple[str, ...], list[str]] = {skills: [] for skills in _POWER_GROUPS}
        for power in character.powers:
            uses = character.power_skills.get(power, ())
            if uses in groups:
                groups[uses].append(self.words(power))
            else:
                groups[()].append(f"{self.words(power)} (uses {', '.join(map(self.words, uses))})")
        if character.powers:
            yield f"Force Powers: {', '.join(groups.pop(()))}".rstrip()
        for skills, powers in groups.items():
            if powers:
                yield f"  {listed(map(str.title, skills))}: {', '.join(powers)}"

    def _numbers(self) -> Iterator[str]:
        for field, label in _NUMBERS.items():
            if (number := getattr(self.character, field)) is not None:
                yield f"{label}: {number:,}"

    def _equipment(self) -> Iterator[str]:
        for kind, label in _GEAR.items():
            if pieces := [piece for piece in self.character.gear if piece.kind == kind]:
                yield f"{label}:"
                yield from map(self._piece, pieces)

    def _piece(self, piece: WrittenGear) -> str:
        count = f" ×{piece.quantity}" if piece.quantity != 1 else ""
        details = ", ".join(self._details(piece))
        return f"{BULLET} {self.words(piece.name)}{count}{f' ({details})' if details else ''}"

    def _details(self, piece: WrittenGear) -> Iterator[str]:
        yield from filter(None, (piece.damage, piece.ranges and f"range {piece.ranges}"))
        if piece.difficulty:
            yield piece.difficulty
        if piece.skill:
            yield f"skill: {self.words(piece.skill)}"
        for pips, kind in ((piece.physical, "physical"), (piece.energy, "energy")):
            if pips:
                yield f"{bonus(pips)} {kind}"
        if piece.penalties:
            yield piece.penalties
        if not piece.worn:
            yield "not worn"
        if piece.ammo is not None:
            yield f"ammo {piece.ammo}"
        if piece.price is not None:
            yield f"cost {piece.price:,}"
        if piece.notes:
            yield self.words(piece.notes)
