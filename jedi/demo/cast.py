"""The demo's characters, as their opening sheets have them. All are invented."""

from collections.abc import Iterable

from characters.creation.numbers import Numbers
from characters.models import Currency
from d6.dice import parse_rating
from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES, FORCE_SENSITIVE, MOVE, Kind, Stat
from powers import tables
from powers.catalogue import built_in


def numbers(
    attributes: str = "", skills: str = "", force: str = "", powers: Iterable[str] = (), move: int = 10, **balances: int
) -> Numbers:
    """Each power comes with its prerequisites."""
    stats = {Stat(Kind.ATTRIBUTE, n): parse_rating(c) for n, c in zip(ATTRIBUTES, attributes.split(), strict=False)}
    stats |= {Stat(Kind.FORCE, n): parse_rating(c) for n, c in zip(FORCE_SKILLS, force.split(), strict=False)}
    for name, _, code in (line.rpartition(" ") for line in skills.split(", ") if line):
        stats[Stat(Kind.SPECIALIZATION, name) if ":" in name else tables.skills()[name].stat] = parse_rating(code)
    for power in powers:
        stats |= {Stat(Kind.POWER, name): 1 for name in (*built_in().prerequisites(power), power)}
    if attributes:
        stats |= {MOVE: move, FORCE_SENSITIVE: int(bool(force))}
    return Numbers(stats, {Currency(name): amount for name, amount in balances.items()})


TESSA = numbers(
    "3D 2D+1 2D 3D+2 2D+1 2D",
    "lightsaber 5D, dodge 4D+1, blaster 3D+2, willpower 3D+2, scholar 3D, astrogation 2D+2, search 4D+1, "
    "persuasion 4D, sneak 4D, climbing/jumping 3D+1, stamina 3D, first aid 3D, lightsaber repair/engineering 2D+2",
    "3D 2D+2 1D+1",
    ["Concentration", "Control Pain", "Life Sense", "Telekinesis", "Lightsaber Combat"],
    cp=4,
    fp=3,
    credits=640,
)
JORAN = numbers(
    "3D+1 2D 3D 3D+1 3D 2D+1",
    "blaster 4D+1, dodge 4D, pick pocket 4D, streetwise 3D+1, swoop operation 4D, con 4D, brawling 3D+2, security 3D",
    "0D",
    cp=9,
    fp=2,
    credits=85,
)
BRIX = numbers(
    "3D+1 2D+1 3D+2 3D 3D 2D+2",
    "blaster 5D, blaster: heavy blaster pistol 6D, dodge 4D+1, streetwise 3D+2, planetary systems 3D, "
    "space transports 5D+2, starship gunnery 4D+1, bargain 4D, gambling 3D+2, space transports repair 4D",
    cp=6,
    fp=1,
    credits=12_400,
)
HURRAK = numbers(
    "2D+2 2D 3D 2D 5D 3D+1",
    "bowcaster 4D+2, intimidation 4D, brawling 6D, lifting 5D+2, droid repair 4D+1",
    move=11,
    cp=3,
    fp=1,
    credits=250,
)
MASTER = numbers(
    "2D+2 4D 2D 4D 2D 2D",
    "lightsaber 7D, dodge 5D, willpower 6D, scholar 6D+1",
    "7D 6D+2 5D",
    [
        *("Concentration", "Emptiness", "Enhance Attribute", "Resist Stun", "Remove Fatigue", "Remain Conscious"),
        *("Combat Sense", "Farseeing", "Sense Force", "Projective Telepathy", "Magnify Senses"),
        *("Telekinesis", "Lightsaber Combat", "Affect Mind", "Accelerate Another's Healing"),
    ],
    fp=6,
)
HOLOCRON = numbers(force="3D+1 5D", powers=["Postcognition", "Sense Path", "Predict Natural Disaster"])
INQUISITOR = numbers(
    "3D+2 3D 2D 3D+1 3D 2D",
    "lightsaber 6D, dodge 5D, intimidation 5D+2",
    "5D 5D 4D+2",
    ["Force Lightning", "Telekinetic Kill", "Lightsaber Combat"],
    fp=3,
    dsp=7,
)
