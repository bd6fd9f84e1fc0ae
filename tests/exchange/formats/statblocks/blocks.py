"""Stat blocks in the shapes that people paste, and short ways to look at what was read."""

from d6.dice import code
from exchange.formats.statblocks import read

BOOK = """\
Oru Tamm
Type: Wandering Jedi
DEXTERITY 3D+1
Blaster 4D, blaster: hold-out blaster 5D+1, brawling parry 4D+2, melee combat 5D
KNOWLEDGE 2D+2
Alien species 4D, planetary systems 3D
MECHANICAL 2D
PERCEPTION 3D
Search 4D+1
STRENGTH 2D+1
TECHNICAL 2D
First aid 5D, (A) medicine 1D
Special Abilities:
Force Skills: Control 4D, sense 3D+1, alter 2D
Force Powers:
Control: Accelerate healing, control pain
Sense: Life detection, sense Force
Control, Sense and Alter: Affect mind
This character is Force-sensitive.
Force Points: 3
Dark Side Points: 1
Character Points: 14
Move: 10
Equipment: Lightsaber (5D), blast vest (+1D physical, +1 energy), 2 medpacs, 1,250 credits
Capsule: He walks the Rim, and mends what he finds.
"""
PARAGRAPH = (
    "Dock Guard: All stats are 2D except: Dexterity 3D, blaster 4D, brawling 3D+1, Perception 2D+2, search 4D. "
    "Move: 10. Blaster carbine (5D), comlink.\n"
)
HOME = """\
Pell Oda — Mon Calamari Slicer
Force Sensitive: No • Move: 9 • CP/FP: 6/1 • Credits: 1,100
DEXTERITY 2D+2
Dodge +1D

TECHNICAL 4D
Security +2D
     Door Locks +1D
Droid Repair +2

WEAPONS: Stun Baton (STR+1D, max 5D)
GEAR: Datapad, Comlink
"""
CREATURE = """\
MARSH STRIDER
Type: Wading predator
DEXTERITY 3D
PERCEPTION 2D+1
Sneak 4D STRENGTH 5D
Special Abilities:
Armor: Its hide gives +1D against blows.
Beak: STR+1D damage
Move: 12, 8 (swimming)
Size: 3 meters tall Orneriness: 4D
"""
SHIP = """\
The Late Reply
Craft: Modified ore hauler
Type: Light freighter
Scale: Starfighter
Skill: Space transports: ore hauler
Crew: 2
Maneuverability: 1D
Hull: 4D+1
Shields: 1D+2
Weapons:
Twin Laser Cannon
Fire Arc: Turret
Skill: Starship gunnery
Fire Control: 2D
Space Range: 1-3/12/25 Damage: 5D
Chin Gun
Scale: Speeder
Damage: 3D+2
Capsule: She leaks.
"""


def one(text):
    (only,) = read(text)
    return only


def codes(ratings):
    return {name: code(pips) for name, pips in ratings.items()}


def skills(character):
    return [
        f"{'(A) ' * skill.advanced}{skill.name}{f' > {skill.specialization}' if skill.specialization else ''}"
        + ("" if skill.pips is None else f" {code(skill.pips)}")
        for skill in character.skills
    ]
