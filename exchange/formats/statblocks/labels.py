"""The labels that stat blocks use, the pattern that finds what may be one, and the field that a label begins."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES
from exchange.formats.secrets import GM_LABELS, PLAIN_LABELS
from exchange.formats.statblocks import vocabulary
from exchange.formats.statblocks.codes import BONUS, DICE, GAP

HEADING = "\x01"  # begins a line that the markup made a heading
BULLET = "•"


class Kind(Enum):
    OPENING = auto()  # whatever comes before the first label
    TITLE = auto()
    NAMING = auto()
    DETAIL = auto()  # a line that is kept, with its label, in a passage of the story
    STORY = auto()
    ASIDE = auto()  # has no place on a sheet
    ATTRIBUTE = auto()
    ALL_STATS = auto()
    SKILLS = auto()
    FORCE = auto()
    FORCE_SKILL = auto()
    POWERS = auto()
    NUMBER = auto()
    ANSWER = auto()  # yes or no
    STATEMENT = auto()
    GEAR = auto()
    SHIP = auto()


RATED = (Kind.ATTRIBUTE, Kind.ALL_STATS, Kind.SKILLS)
FREE_TEXT = (Kind.STORY, Kind.ASIDE, Kind.GEAR)


@dataclass
class Field:
    """A label and the text that follows it."""

    kind: Kind
    key: str
    label: str = ""  # as written: the labels and texts of all the fields make up the whole
    text: str = ""
    starts_line: bool = True
    remark: str = ""  # in brackets, within the label

    @property
    def written(self) -> str:
        return self.label + self.text


_WORDS = {
    (Kind.NAMING, "name"): "name, character name, character",
    (Kind.NAMING, "template"): "type, template, template type, character type, archetype, occupation",
    (Kind.NAMING, "species"): "species, race",
    (Kind.NAMING, "gender and species"): "gender/species, species/gender, sex/species, species/sex, race/sex, sex/race",
    (Kind.DETAIL, "description"): "age, height, weight, ht, wt, sex, gender, ht/sex, size, homeworld, home planet, "
    "hair, eyes, loyalty, affiliation",
    (Kind.DETAIL, "abilities"): "scale, orneriness",
    (Kind.STORY, "quote"): "quote, a quote, quotes",
    (Kind.STORY, "description"): "description, physical description, appearance",
    (Kind.STORY, "personality"): "personality",
    (Kind.STORY, "background"): "background, capsule, history, biography, bio, backstory",
    (Kind.STORY, "objectives"): "objectives, objective, goals, motivation",
    (Kind.STORY, "connections"): "connections, connection with characters, connection with other characters, "
    "connections with other characters, connection to other characters, contacts",
    (Kind.STORY, "abilities"): "special abilities, special ability, abilities, special skills, story factors",
    (Kind.STORY, "kin"): "force sensitive kin",
    (Kind.ASIDE, "aside"): "source, sources, see also, cost, availability, player, player name, wound status, wounds",
    (Kind.ASIDE, "note"): "note, notes, game notes",
    # Unlike a note, these end a passage of the story, which the whole table reads.
    (Kind.ASIDE, "secret"): f"{PLAIN_LABELS}, {GM_LABELS}",
    (Kind.SKILLS, "skills"): "skills, stats, statistics, attributes, attributes and skills, other skills, "
    "specializations, advanced skills",
    (Kind.FORCE, "force"): "force skills, force skill, the force",
    (Kind.POWERS, "powers"): "force powers, force power, powers, known powers, powers known, force abilities",
    (Kind.NUMBER, "move"): "move, movement",
    (Kind.NUMBER, "character_points"): "character points, character point, character pts, char points, "
    "char pts, cp, cps, current character points, current cp, unspent character points, unspent cp",
    (Kind.NUMBER, "force_points"): "force points, force point, force pts, fp, fps, current force points, current fp",
    (Kind.NUMBER, "dark_side_points"): "dark side points, dark side point, dark side pts, dsp, dsps",
    (Kind.NUMBER, "credits"): "credits, cash, money",
    (Kind.ANSWER, "force_sensitive"): "force sensitive, force sensitivity",
    (Kind.GEAR, "equipment"): "equipment, gear, equipped with, possessions, inventory, weapons and equipment",
    (Kind.GEAR, "item"): "items",
    (Kind.GEAR, "weapon"): "weapons, weapon",
    (Kind.GEAR, "armor"): "armor, armour",
    (Kind.SHIP, "craft"): "craft",
    (Kind.SHIP, "hull"): "hull, hull code, body, body strength",
}
STATEMENTS = {
    "This character is Force-sensitive.": ("force_sensitive", True),
    "This character is not Force-sensitive.": ("force_sensitive", False),
    "This character has fallen to the dark side.": ("fallen", True),
    "This is a creature.": ("is_creature", True),
    "This is not a creature.": ("is_creature", False),
}
NO_ATTRIBUTES = "Attributes: none"


def squeezed(label: str) -> str:
    return re.sub(r"[\s._-]", "", label.casefold())


def _either(phrases: list[str]) -> str:
    spelt = (re.sub("[ -]", r"(?:[ _-]| ?\\n{1,2})?", phrase).replace("/", " ?/ ?") for phrase in phrases)
    return "|".join(sorted(spelt, key=len, reverse=True))


def any_of(*kinds: Kind) -> str:
    """A pattern for the labels of these kinds."""
    return _either([word for (kind, _), words in _WORDS.items() if kind in kinds for word in words.split(", ")])


MEANINGS = {squeezed(word): meaning for meaning, words in _WORDS.items() for word in words.split(", ")}
STATED = {squeezed(sentence): meaning for sentence, meaning in STATEMENTS.items()}

_FORCE = "(?:control|sense|alter)"
_POINTS = "(?:cp|fp|dsp)"
_ASIDE = r"\([^()]{1,200}\)"
LABEL = re.compile(
    rf"(?P<title>{HEADING})|(?<![\w'’])(?=[a-z])(?:"
    rf"(?P<all_stats>all (?:other )?(?:stats|statistics|attributes)(?: and skills)?(?: are| at)?(?={GAP}{DICE})"
    rf"|all skills(?: are| at)?(?={GAP}{DICE},? except)|{NO_ATTRIBUTES}$)"
    rf"|(?P<statement>{_either([sentence.rstrip('.') for sentence in STATEMENTS])})(?:\.|$)"
    rf"|(?P<force_skill>{_FORCE})(?={GAP}(?:{DICE}|(?=\+ ?[0-9]{{1,3}}d){BONUS}))"
    rf"|(?P<powers>{_FORCE}(?:(?:,?\s(?:and|&)\s{{1,2}}|, ?| ?[+&/] ?){_FORCE}){{0,2}}(?: powers?)?)"
    rf"(?: (?P<remark>{_ASIDE}))?(?: ?:|$)"
    rf"|(?P<points>{_POINTS}(?: ?/ ?{_POINTS}){{1,2}}) ?:?"
    rf"|(?P<word>{any_of(*Kind)})"
    rf"(?: (?P<aside>{_ASIDE})(?=:))?(?:(?P<colon> ?(?:\?:?|:| \|))|[,.]?$|(?= (?:[-–—=] )?(?:[0-9]|yes\b|no\b)))"
    rf"|(?P<attribute>[a-z]{{3,11}})\.?(?={GAP}{DICE})|(?P<bare_attribute>{'|'.join(ATTRIBUTES)})(?: skills)?(?::|$))",
    re.I | re.M | re.A,
)


def kind_of(words: str) -> Kind | None:
    """Of a label that stands by itself, as in a cell. None for other words, and for what a sheet has no place for."""
    label = squeezed(words).strip(":?")
    if label in FORCE_SKILLS:
        return Kind.FORCE_SKILL
    if label in MEANINGS:
        return kind if (kind := MEANINGS[label][0]) is not Kind.ASIDE else None
    return Kind.ATTRIBUTE if 2 < len(label) < 12 and vocabulary.attribute(label) else None


def meaning(match: re.Match[str]) -> tuple[Kind, str] | None:
    if word := match["attribute"] or match["bare_attribute"]:
        return (Kind.ATTRIBUTE, name) if (name := vocabulary.attribute(word)) else None
    if match["word"]:
        return MEANINGS[squeezed(match["word"])]
    if match["all_stats"]:
        return Kind.ALL_STATS, "none" if match[0].lower() == NO_ATTRIBUTES.lower() else "all"
    if match["force_skill"]:
        return Kind.FORCE_SKILL, match[0].lower()
    if match["points"] or match["statement"]:
        return Kind.NUMBER if match["points"] else Kind.STATEMENT, squeezed(match["points"] or match["statement"])
    return (Kind.POWERS, "group") if match["powers"] else (Kind.TITLE, "heading")
