"""The settings of advancement."""

from d6.settings import examples
from d6.settings.setting import Choice, Group, Number, Setting

NOT_ALLOWED = "Not allowed"

TIME = (
    Setting(
        "automatic_approval",
        "Who approves training",
        Choice({False: "The GM", True: "Automatic when legal"}),
        examples.approval,
    ),
    Setting("training_time", "Training takes time", Choice({True: "Yes", False: "No"}), examples.training_time),
    Setting("days_in_week", "Days in a week", Number(1, 30), examples.week),
)

FORCE_SKILLS = (
    Setting("force_pip_multiplier", "Multiplier on a Force pip's price", Number(1, 20, "×{}"), examples.force_pip),
    Setting(
        "untaught_force_skill_price",
        "CP for a new Force skill with no teacher",
        Number(1, 500, "{} CP", without=NOT_ALLOWED),
        examples.untaught_force_skill,
    ),
    Setting(
        "teacher_dark_side",
        "Teaching someone with Dark Side Points gives one",
        Choice({True: "Yes", False: "No"}),
        examples.teachers_dark_side,
    ),
)

POWERS = (
    Setting(
        "pick_per_skill",
        "A power that uses several skills takes",
        Choice({False: "One pick", True: "One pick per skill"}),
        examples.picks,
    ),
    Setting(
        "power_price",
        "CP for a power with no raise",
        Number(0, 500, "{} CP", without=NOT_ALLOWED),
        examples.lone_power,
    ),
    Setting(
        "untaught_power_multiplier",
        "Multiplier on that price with no teacher",
        Number(1, 20, "×{}", without=NOT_ALLOWED),
        examples.untaught_power,
    ),
    Setting("reup_powers", "REUP's nine extra powers", Choice({True: "In play", False: "Off"}), examples.reup_powers),
)

LIMITS = (
    Setting(
        "pip_limit",
        "Only one pip between two adventures",
        Choice({"ordinary": "Ordinary skills only", "all": "Force skills too", "none": "No limit"}),
        examples.pip_limit,
    ),
    Setting(
        "attribute_roll",
        "A trained attribute rises",
        Choice({True: "On a roll", False: "Freely, up to the maximum"}),
        examples.attribute,
    ),
)

GROUPS = (
    Group("Approval and time", TIME),
    Group("Force skills", FORCE_SKILLS),
    Group("Powers", POWERS),
    Group("Skills and attributes", LIMITS),
)
