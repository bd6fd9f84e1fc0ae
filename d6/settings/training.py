"""The settings of advancement. The real rules quote every example's price and time, so none goes stale."""

from d6.dice import DIE
from d6.powers import FORCE_SKILLS
from d6.rulebook import Rulebook
from d6.settings.setting import Group, Number, Options, Setting
from d6.sheet import Sheet
from d6.stats import ATTRIBUTES, FORCE_SENSITIVE, Kind, Stat
from d6.training import Advance, Step, quote
from d6.training.abilities import attribute_refund
from d6.training.limits import one_pip_between_adventures
from d6.training.steps import Blade, title
from d6.words import counted, listed, sentence

NOT_ALLOWED = "Not allowed"

CONTROL = Step(Advance.FORCE, "control")
NEW_SKILL = Step(Advance.FORCE, "sense")
POWER = Step(Advance.POWER, power="Concentration")
BLASTER = Step(Advance.SKILL, "blaster")
DEXTERITY = Step(Advance.ATTRIBUTE, "dexterity")
LIGHTSABER = Step(Advance.LIGHTSABER, "a lightsaber", blade=Blade("blue", months=2))

_BORN_WITH = {FORCE_SENSITIVE: 1} | {Stat(Kind.ATTRIBUTE, name): 4 * DIE for name in ATTRIBUTES}
STUDENT = Sheet("A student", _BORN_WITH | {CONTROL.stat: 3 * DIE + 1, BLASTER.stat: 5 * DIE}, "Human")
MASTER = Sheet("A master", _BORN_WITH | {POWER.stat: 1} | {Stat(Kind.FORCE, name): 7 * DIE for name in FORCE_SKILLS})


def _week(book: Rulebook) -> str:
    return f"Learning a new Force skill from a teacher {_takes(NEW_SKILL, MASTER, book)}."


def _month(book: Rulebook) -> str:
    return f"Building a lightsaber in two months {_takes(LIGHTSABER, None, book)}."


def _training_time(book: Rulebook) -> str:
    return f"{_title(BLASTER, book)}, unused and with no teacher, {_takes(BLASTER, None, book)}."


def _approval(book: Rulebook) -> str:
    if book.rules.automatic_approval:
        return "A legal request is paid for and starts at once. Only a plea for an exception waits for the GM."
    return "A request waits in the GM's inbox, and no CP leave until it is approved."


def _force_pip(book: Rulebook) -> str:
    taught, alone = (quote(CONTROL, STUDENT, teacher, book).price for teacher in (MASTER, None))
    return f"{_title(CONTROL, book)} takes {taught} with a teacher, or {alone} alone."


def _untaught_force_skill(book: Rulebook) -> str:
    return f"Learning sense 1D with no teacher {_takes(NEW_SKILL, None, book)}."


def _teachers_dark_side(book: Rulebook) -> str:
    gains = "gains one too, unless the GM waives it" if book.rules.teacher_dark_side else "gains none"
    return f"A master who teaches a power or a new Force skill to someone with Dark Side Points {gains}."


def _picks(book: Rulebook) -> str:
    power = book.powers["Lightsaber Combat"]
    needed = counted(book.picks_for(power.name), "pick")
    return f"{power.name} uses {listed(power.skills)}, and takes {needed}. Each taught pip brings one pick."


def _lone_power(book: Rulebook) -> str:
    return f"Learning {POWER.power} from a teacher, with no pip, {_takes(POWER, MASTER, book)}."


def _untaught_power(book: Rulebook) -> str:
    return f"Working out {POWER.power} alone {_takes(POWER, None, book)}."


def _reup_powers(book: Rulebook) -> str:
    if names := [name for name, power in book.powers.items() if power.source == "reup"]:
        return f"There are {len(book.powers)} powers to learn, among them {listed(names)}."
    return f"There are {len(book.powers)} powers to learn. Whoever has learned or paid for one of REUP's keeps it."


def _pip_limit(book: Rulebook) -> str:
    blaster, control = (
        "one pip" if one_pip_between_adventures(step, book.rules) else "as far as CP and days allow"
        for step in (BLASTER, CONTROL)
    )
    return f"Between two adventures, blaster can rise {blaster}, and control {control}."


def _attribute(book: Rulebook) -> str:
    quoted = quote(DEXTERITY, STUDENT, None, book)
    step = f"A human's {_title(DEXTERITY, book)}"
    if not quoted.allowed:
        return f"{step} is not allowed: it is past the species' maximum. Up to there, every pip is certain."
    refund = attribute_refund(quoted.character_points)
    return f"{step} costs {quoted.character_points} CP and ends in a roll. If that fails, {refund} CP come back."


def _takes(step: Step, teacher: Sheet | None, book: Rulebook) -> str:
    quoted = quote(step, STUDENT, teacher, book)
    return f"takes {quoted.price}" if quoted.allowed else "is not allowed"


def _title(step: Step, book: Rulebook) -> str:
    quoted = quote(step, STUDENT, None, book)
    return sentence(title(step, quoted.start, quoted.end))


TIME = (
    Setting(
        "automatic_approval",
        "Who approves training",
        Options({False: "The GM", True: "Automatic when legal"}),
        _approval,
    ),
    Setting("training_time", "Training takes time", Options({True: "Yes", False: "No"}), _training_time),
    Setting("days_in_week", "Days in a week", Number(1, 30), _week),
    Setting("days_in_month", "Days in a month", Number(1, 100), _month),
)

FORCE = (
    Setting("force_pip_multiplier", "Multiplier on a Force pip's price", Number(1, 20, "×{}"), _force_pip),
    Setting(
        "untaught_force_skill_price",
        "CP for a new Force skill with no teacher",
        Number(1, 500, "{} CP", without=NOT_ALLOWED),
        _untaught_force_skill,
    ),
    Setting(
        "teacher_dark_side",
        "Teaching someone with Dark Side Points gives one",
        Options({True: "Yes", False: "No"}),
        _teachers_dark_side,
    ),
)

POWERS = (
    Setting(
        "pick_per_skill",
        "A power that uses several skills takes",
        Options({False: "One pick", True: "One pick per skill"}),
        _picks,
    ),
    Setting(
        "power_price",
        "CP for a power with no raise",
        Number(0, 500, "{} CP", without=NOT_ALLOWED),
        _lone_power,
    ),
    Setting(
        "untaught_power_multiplier",
        "Multiplier on that price with no teacher",
        Number(1, 20, "×{}", without=NOT_ALLOWED),
        _untaught_power,
    ),
    Setting("reup_powers", "REUP's nine extra powers", Options({True: "In play", False: "Off"}), _reup_powers),
)

LIMITS = (
    Setting(
        "pip_limit",
        "Only one pip between two adventures",
        Options({"ordinary": "Ordinary skills only", "all": "Force skills too", "none": "No limit"}),
        _pip_limit,
    ),
    Setting(
        "attribute_roll",
        "A trained attribute rises",
        Options({True: "On a roll", False: "Freely, up to the maximum"}),
        _attribute,
    ),
)

GROUPS = (
    Group("Approval and time", TIME),
    Group("Force skills", FORCE),
    Group("Powers", POWERS),
    Group("Skills and attributes", LIMITS),
)
