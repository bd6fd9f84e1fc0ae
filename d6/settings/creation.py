"""The settings for making a character."""

from d6.dice import DIE, code
from d6.rulebook import Rulebook
from d6.settings.setting import Dice, Group, Number, Options, Setting
from d6.words import counted


def _attributes(book: Rulebook) -> str:
    own = book.species["Human"].attribute_dice
    return f"A human has {code(own)} by species, and so {code(own + book.rules.attribute_budget)} of attributes."


def _skills(book: Rulebook) -> str:
    budget = book.rules.skill_budget
    return f"A new character spreads {code(budget)} over skills. Split up, that is {counted(budget, 'pip')}."


def _one_skill(book: Rulebook) -> str:
    return f"With Dexterity 3D, blaster starts at {code(3 * DIE + book.rules.most_on_one_skill)} at most."


def _specializations(book: Rulebook) -> str:
    bought = counted(book.rules.specializations_per_die, "specialization")
    return f"1D of skill dice buys {bought}, such as blaster: blaster rifle, at 1D above the skill."


def _powers(book: Rulebook) -> str:
    powers = {"skill": 1, "die": 2, "pip": 2 * DIE}[book.rules.starting_powers]
    return f"A Jedi who starts with control 2D knows {counted(powers, 'power')}."


def _character_points(book: Rulebook) -> str:
    return f"A new character has {book.rules.starting_character_points} CP before the first award."


def _force_points(book: Rulebook) -> str:
    return f"A new smuggler has {counted(book.rules.starting_force_points, 'Force Point')}."


def _sensitive_force_points(book: Rulebook) -> str:
    return f"A new Jedi has {counted(book.rules.sensitive_force_points, 'Force Point')}."


NEW_CHARACTERS = (
    Setting("attribute_budget", "Attribute dice on top of the species' own", Dice(0, 30 * DIE), _attributes),
    Setting("skill_budget", "Skill dice", Dice(0, 60 * DIE), _skills),
    Setting("most_on_one_skill", "Most dice on one skill", Dice(1, 20 * DIE), _one_skill),
    Setting("specializations_per_die", "Specializations for one skill die", Number(1, 12), _specializations),
    Setting(
        "starting_powers",
        "Starting powers",
        Options({"skill": "One per Force skill", "die": "One per die", "pip": "One per pip"}),
        _powers,
    ),
    Setting("starting_character_points", "Starting Character Points", Number(0, 999), _character_points),
    Setting("starting_force_points", "Starting Force Points", Number(0, 5), _force_points),
    Setting(
        "sensitive_force_points", "Starting Force Points if Force-sensitive", Number(0, 50), _sensitive_force_points
    ),
)

GROUPS = (Group("Making a character", NEW_CHARACTERS, "A sheet that the GM has accepted stays as it is."),)
