"""What a file says, as it says it. Readers produce these, and `importing.matching` compares them with a rulebook."""

import re
from dataclasses import dataclass, field

from campaigns.refusal import Code, Refusal


class Unreadable(Refusal):
    """A file that holds nothing to bring in, or is past a limit. The message says what it is, and is fit to show."""

    code = Code.UNREADABLE


@dataclass
class WrittenSkill:
    name: str
    pips: int | None  # the total; None where the file lists the skill with no code
    attribute: str = ""  # the one that it stood under, in full and in lower case
    specialization: str = ""  # "blaster rifle", where `name` is "blaster"
    advanced: bool = False


@dataclass
class WrittenGear:
    """A weapon if it has damage, or a skill and ranges; armor if it protects. Numbers are as `d6.gear` reads them."""

    name: str
    quantity: int = 1
    skill: str = ""
    damage: str = ""
    ranges: str = ""
    physical: int = 0
    energy: int = 0
    penalties: str = ""
    notes: str = ""
    kind: str = ""  # "weapon", "armor" or "item", where the file says which
    difficulty: str = ""  # in melee, as a `d6.difficulty.Level` is labelled
    ammo: int | None = None
    price: int | None = None
    worn: bool = True
    colour: str = ""  # of a lightsaber's blade


@dataclass
class WrittenCharacter:
    """None is a number that the file leaves out. Ratings are pips."""

    name: str = ""
    species: str = ""
    template: str = ""  # a stat block's "Type:"
    is_creature: bool = False
    attributes: dict[str, int] = field(default_factory=dict)
    skills: list[WrittenSkill] = field(default_factory=list)
    force: dict[str, int] = field(default_factory=dict)
    powers: list[str] = field(default_factory=list)
    power_skills: dict[str, tuple[str, ...]] = field(default_factory=dict)  # of the heading that a power stood under
    power_notes: dict[str, str] = field(default_factory=dict)  # what the file says that a power does
    picks: dict[str, int] = field(default_factory=dict)  # towards powers that take several
    force_sensitive: bool | None = None
    fallen: bool = False
    move: int | None = None
    character_points: int | None = None
    force_points: int | None = None
    dark_side_points: int | None = None
    credits: int | None = None
    gear: list[WrittenGear] = field(default_factory=list)
    story: dict[str, str] = field(default_factory=dict)  # by the keys of `characters.sheet.story.OPEN_TO_ALL`
    assumed: list[str] = field(default_factory=list)  # a sentence for each thing that the reader had to decide
    unread: list[str] = field(default_factory=list)  # the file's own words, wherever they fitted no field
    left_out: list[str] = field(default_factory=list)  # a phrase for each thing that a sheet has no place for
    secrets: list[str] = field(default_factory=list)  # what the file marks so, which is in no other field but `source`
    # Move, attributes and the skills that grow from them then count from the species' minimum, which isn't given.
    above_species_minimum: bool = False
    points_history: str = ""  # what a file that keeps no balance of Character Points says of them
    other_reading: "WrittenCharacter | None" = None  # where its layout can be read in two ways
    source: str = field(default="", compare=False, repr=False)  # its own part of the file, for whoever brought it

    def list_under(self, power: str, skills: tuple[str, ...]) -> None:
        """A power that uses several skills may stand under each."""
        self.power_skills[power] = tuple(dict.fromkeys((*self.power_skills.get(power, ()), *skills)))


@dataclass
class WrittenShipWeapon:
    name: str
    damage: int
    skill: str = ""
    scale: str = ""
    fire_control: int = 0
    notes: str = ""

    @property
    def is_ion(self) -> bool:
        """By its name, or by a note such as "Damage: 4D (ionization)"."""
        patterns = ((r"\bion\b", self.name), (r"damage[^;]{0,200}\bion(\b|i[sz])", self.notes))
        return any(re.search(pattern, text, re.I) for pattern, text in patterns)


@dataclass
class WrittenShip:
    name: str = ""
    craft: str = ""
    scale: str = ""  # one of `d6.gear.SCALES`
    skill: str = ""
    maneuverability: int = 0
    hull: int = 0
    shields: int = 0
    weapons: list[WrittenShipWeapon] = field(default_factory=list)
    notes: str = ""
    assumed: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)
    source: str = field(default="", compare=False, repr=False)


class NoSheet(Unreadable):
    """A document that is neither a character nor a ship. `what` is a noun phrase: "a Foundry journal entry"."""

    def __init__(self, what: str, name: str = "", advice: str = "") -> None:
        super().__init__(f"This is {what}{f' (“{name}”)' if name else ''}, not a character or a ship. {advice}".strip())
        self.what = what


@dataclass(frozen=True)
class Skipped:
    """One of several things in a file, which is neither a character nor a ship."""

    name: str
    reason: str  # a sentence

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


@dataclass
class Sheets:
    """The characters and ships of one file."""

    format: str  # as a person would name it
    characters: list[WrittenCharacter] = field(default_factory=list)
    ships: list[WrittenShip] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about the file as a whole
