"""Abbreviations, first-edition skills and powers' other names. `d6.skill_aliases` has the skills' own."""

SHORT_WORDS = {
    "cap": "capital",
    "comm": "communications",
    "comms": "communications",
    "comp": "computer",
    "demo": "demolitions",
    "enf": "enforcement",
    "eng": "engineering",
    "equip": "equipment",
    "gun": "gunnery",
    "op": "operation",
    "oper": "operation",
    "ops": "operation",
    "pilot": "piloting",
    "prog": "programming",
    "program": "programming",
    "rep": "repair",
    "repulsor": "repulsorlift",
    "sys": "systems",
    "trans": "transports",
    "veh": "vehicle",
    "weap": "weapon",
    "wpn": "weapon",
    "wpns": "weapons",
}

# First-edition skills that name two of today's. Each gets the code.
PAIRS = {
    "hide/sneak": ("hide", "sneak"),
    "droid programming/repair": ("droid programming", "droid repair"),
}
# First-edition skills that were split further. Only one of today's gets the code, and a remark names the others.
ALSO_COVERED = {
    "heavy weapons": ("vehicle blasters",),
    "starship piloting": ("space transports", "capital ship piloting"),
    "starship repair": ("starfighter repair", "capital ship repair"),
}

POWER_ALIASES = {
    "Absorb Energy": "Absorb/Dissipate Energy",
    "Contort": "Contort Escape",
    "Control Escape": "Contort Escape",
    "Detect Life": "Life Detection",
    "Force Storm": "Create Force Storms",
    "Hibernation": "Hibernation Trance",
    "Injure": "Injure/Kill",
    "Place in Hibernation Trance": "Place Another in Hibernation Trance",
    "Return to Consciousness": "Return Another to Consciousness",
    "Sense Life": "Life Sense",
    "Trance": "Hibernation Trance",  # Roll20's list of powers has it as two
}
