"""Small files in the shapes that other programs write."""

import json

from characters.rules.rulebook import default_rulebook
from exchange.importing.converting import convert
from exchange.importing.detect import detect
from exchange.importing.matching.character import recognise

STAT_BLOCK = """Ysa Corvane
Type: Young Jedi
DEXTERITY 3D
Blaster 4D+1, dodge 4D
KNOWLEDGE 2D+2
MECHANICAL 2D
PERCEPTION 3D+1
STRENGTH 2D+2
TECHNICAL 2D+1
Force Skills: Control 1D, sense 2D
Force Powers: Concentration, life detection
This character is Force-sensitive.
Force Points: 2
Move: 10
Equipment: Blaster pistol (4D), comlink
"""
POWERS = "Name,Control,Sense,Alter,Requires,Kept up,Effect\nForce Lantern,10,0,5,Telekinesis,yes,It glows.\n"


def as_file(*documents):
    return "\n".join(map(json.dumps, documents)).encode()


def converted(document, **options):
    (character,) = convert(as_file(document), **options)["characters"]
    return character


def recognised(document, answers=None):
    (written,) = detect(as_file(document)).characters
    return recognise(written, default_rulebook(), answers)


def item(name, kind, effects=(), **stats):
    changes = [{"changes": [{"key": key, "mode": 2, "value": value}], "disabled": False} for key, value in effects]
    return {"name": name, "type": kind, "system": {"description": "", **stats}, "effects": changes}


def skill(name, attribute, base, mod=0, kind="skill", **stats):
    return item(name, kind, attribute=attribute, base=base, mod=mod, score=99, **stats)


def weapon(name, score, subtype="Ranged", skill="Blaster", **stats):
    usual = {"stats": {"skill": skill, "specialization": name}, "damage": {"score": score, "muscle": False}}
    return item(name, "weapon", **usual | {"subtype": subtype, "quantity": 1} | stats)


def actor(*items, name="Ysa Corvane", **stats):
    bases = {"agi": 9, "kno": 8, "mec": 6, "per": 10, "str": 8, "tec": 7, "met": 0}
    usual = {"attributes": {key: {"base": base, "mod": 0, "score": 99} for key, base in bases.items()}}
    return {"name": name, "type": "character", "system": usual | {"move": {"value": 10}} | stats, "items": list(items)}


def full_actor():
    zones = {"1": {"range": 2, "damage": 5}, "2": {"range": 4, "damage": 4}}
    return actor(
        skill("Blaster", "agi", 3, mod=1),
        skill("Blaster Rifle", "agi", 6, kind="specialization", skill="Blaster"),
        skill("Medicine", "tec", 3, isAdvancedSkill=True),
        skill("Control", "met", 4),
        item("Concentration", "manifestation", skills={"channel": {"value": True}}),
        item("Keen Ears", "specialability", description="<p>Hears <b>all</b>.</p>"),
        item("Old Plate", "armor", [("system.attributes.agi.mod", "-3")], pr=3, er=2, equipped={"value": False}),
        weapon("Blaster Rifle", 15, range={"short": "30", "medium": "100", "long": "300"}, ammo=100, cost=1000),
        weapon("Grenade", 0, "Explosive", "Grenade", blast_radius=zones),
        item("Medpac", "gear", quantity="3"),
        species={"content": "Twi’lek"},
        chartype={"content": "Young Jedi"},
        characterpoints={"value": "7"},
        fatepoints={"value": 2},
        custom1={"value": "1"},
        credits={"value": "1,250"},
        metaphysicsextranormal={"value": True},
        age={"content": 19},
        background={"content": "<p>Born on Ryloth.</p><p>Sold &amp; freed.</p>"},
    )


def template(description=""):
    attributes = {"agi": 9, "kno": 8, "mec": 6, "per": 10, "str": 8, "tec": 7, "met": 3}
    stats = {"attributes": attributes, "fp": 0, "credits": 500, "move": "10", "me": "false", "items": []}
    return {"name": "Young Jedi", "type": "character-template", "data": stats | {"description": description}}


def starship(**stats):
    usual = {
        "vehicle_type": {"value": "Courier"},
        "scale": {"score": 18},
        "maneuverability": {"score": 4},
        "toughness": {"score": 12},
        "shields": {"value": 3, "allocated": 0},
        "skill": {"value": "Space Transports"},
        "specialization": {"value": ""},
        "move": {"value": 6},
        "attributes": {"mec": {"base": 9}},
        "sensors": {"types": {"scan": {"score": 3, "range": 50}}},
    }
    gun = {"damage": {"score": 13}, "fire_control": {"score": 6}, "skill": {"value": "Starship Gunnery"}}
    items = [item("Laser Cannon", "starship-weapon", arc={"value": "Turret"}, **gun), skill("Sensors", "mec", 2)]
    return {"name": "Long Odds", "type": "starship", "system": usual | stats, "items": items}


def roll20(bio="", **values):
    attribs = [{"name": name, "current": value, "max": "", "id": "-x"} for name, value in values.items()]
    return {"schema_version": 3, "type": "character", "character": {"name": "Dorn", "bio": bio, "attribs": attribs}}


def row(section, key, **values):
    return {f"repeating_{section}_-M{key}_{name}": value for name, value in values.items()}


def full_roll20():
    return roll20(
        "<p>Owes a Hutt.</p>",
        Dexterity="3",
        dexteritypip=2,
        knowledge=2,
        mechanical=4,
        perception=2,
        perceptionPip="1",
        strength=2,
        technical=3,
        control=1,
        controlpip=1,
        forceSensitive="1",
        characterPoints="6",
        forcePowers="Control and Sense: Lightsaber Combat, farseeing",
        geartext1="- Comlink\n\n- Rope",
        **row("dexskills", "a", dexskillname="Blaster", dexskilldice="5", dexskillpip="1"),
        **row("dexskills", "b", dexskillname="Blaster (holdout)", dexskilldice="6"),
        **row("perckills", "c", perckillname="Con", perckilldice=4),
        **row("techskills", "d", techskillname="(A) Medicine", techskilldice=1),
        **row("controlpowers", "e", controlpowername="Concentration"),
        **row("weapons", "f", weapon="Heavy Blaster Pistol", damagedice=5, damagepip=0),
    )


def swd6(species="Wookiee", **parts):
    return {
        "version": 1,
        "info": {"name": "Rrowl", "species": species, "forceSensitive": True, "history": "Left Kashyyyk."},
        "customSpecies": {"name": "", "move": 10, "mins": [6] * 6},
        "attrs": {"dex": 4, "kno": 1, "mec": 3, "per": 2, "str": 6, "tec": 0},
        "attrsCP": {"dex": 1},
        "force": {"control": 3},
        "forceCP": {"control": 1},
        "skills": {
            "dex|Bowcaster": {"c": 3, "cp": 2},
            "dex|Dodge": {"c": 0, "cp": 0},
            "str|Wrestling": {"c": 3, "cp": 0},
            "tec|(A) Medicine": {"c": 0, "cp": 3},
        },
        "extraSkills": [{"name": "Wrestling", "attr": "str", "spec": "Brawling"}],
        "powers": ["Control Pain"],
        "points": {"cpEarned": 30, "cpSpentOther": 4, "fpCurrent": None, "dsp": 1, "moveImp": 1},
        "credits": {"earned": 1000, "spentMisc": 100},
        "ranged": ["Bowcaster"],
        "equipment": {"Medpac": 2, "Rope": 0},
        "customArmor": [{"name": "Bark Plate", "phys": "+1D", "energy": "+1", "dexPen": "-1D", "cost": 50}],
    } | parts
