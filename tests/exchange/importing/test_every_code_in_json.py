"""Every dice code in another program's JSON ends up in a field that the rules use, or in a remark."""

import json
import random
import re

import pytest

from exchange.formats.parsed import Unreadable
from exchange.importing.converting import convert
from tests.exchange.documents import (
    STAT_BLOCK,
    as_file,
    full_actor,
    full_roll20,
    item,
    roll20,
    row,
    skill,
    starship,
    swd6,
    template,
    weapon,
)
from tests.exchange.importing.test_every_code import dice_in, in_rules_and_remarks
from tests.fuzz import FUZZ

MODS = {"difficulty": 0, "attack": 0, "damage": 0}


def foundry_actor():
    rolls = ("ranged", "melee", "brawl", "dodge", "parry", "block", "initiative", "strengthdamage", "pr", "er")
    document = full_actor()
    document["system"] |= {key: {"mod": 0, "score": 99} for key in rolls}
    document["items"] += [
        weapon("Knife", 3, "Melee", "Melee Combat", mods=MODS, stun={"score": 0}, scale={"score": 0}),
        weapon("Stunner", 12, stun={"score": 9, "stun_only": True}),
        item("Force Lantern", "manifestation"),
        item("Ysa's Kind", "species-template"),
        item("Tail", "cybernetic", [("system.attributes.str.mod", "1")]),
    ]
    return document


def foundry_template():
    document = template(STAT_BLOCK.replace("comlink", "rope"))
    document["data"]["items"] = [item("Medpac", "gear")]
    return document


def foundry_ship():
    rolls = {key: {"score": 0} for key in ("ranged", "ranged_damage", "ram", "ram_damage", "armor")}
    document = starship(description="Old.", dodge={"mod": 0}, **rolls)
    document["system"]["sensors"] |= {"mod": 0, "types": {"scan": {"score": 3, "range": 0}}}
    gun = {"damage": {"score": 9}, "fire_control": {"score": 3}, "scale": {"score": 0}, "mods": MODS}
    document["items"] += [
        item("Ion Gun", "starship-weapon", [("system.shields.value", "-3")], **gun),
        item("Booster", "starship-gear", [("system.maneuverability.score", "3")]),
        skill("Astrogation", "mec", 0),
    ]
    return document


def roll20_character():
    document = full_roll20()
    more = roll20(
        specialabilities="Keen ears",
        lightsaberskilldice=4,
        lightsaberdamagedice=5,
        initiative=1,
        **row("controlpowers", "e", controlpowernotes="Once a day"),
        **row("dexskills", "a", dexskillnotes="Left hand"),
        **row("weapons", "f", weaponskill=4, weaponskillpip=1, shortrange="10", rof="1"),
        **row("weapons", "g", weaponskill=4),
        **row("armors", "h", armorname="Vest", armorphdice=1, armorendice=0, armorenpip=1, armor_dex_pen=1),
        **row("armors", "i", armorendice=2),
    )
    document["character"]["attribs"] += more["character"]["attribs"]
    return document


def roll20_ship():
    gun = row("shipweapon", "a", weapon_name="Gun", weapon_damage=4, weapon_fire_control=1, weapon_scale="Capital")
    ratings = {"hull": 3, "hullpip": 1, "shield": 1, "maneuverability": 2, "pilot_skill": 4, "sensor_scan": 1}
    words = {"ship_scale": "Starfighter", "ship_skill": "Space transports", "ship_craft": "Mule", "notes": "Old."}
    return roll20("<p>Won at cards.</p>", sheettype="2", **ratings, **words, **gun)


def generated():
    document = swd6(
        "Custom",
        customSpecies={"name": "Orl", "move": 10, "mins": [6] * 6, "abilities": ["Keen ears"], "story": ["Shy"]},
        customRanged=[{"name": "Sling", "dmg": "2D", "ranges": "3/5/10/20", "skill": "Bows", "note": "Old"}],
        sabers=[{"name": "Dawn", "primary": "Ilum", "mods": ["Lock"]}],
        notes="Owes a Hutt.",
    )
    document["info"] |= {"occupation": "Scout", "raceNotes": "Climbs", "dbSkill1": "Law", "dbLevel1": "Basic"}
    return document


DOCUMENTS = {
    "Foundry actor": foundry_actor(),
    "Foundry template": template(STAT_BLOCK.replace("\n", "<br>")),
    "Foundry template with gear": foundry_template(),
    "Foundry ship": foundry_ship(),
    "Roll20 character": roll20_character(),
    "Roll20 ship": roll20_ship(),
    "swd6": generated(),
}
# The programs' own records and keys, and two numbers that are no dice. Foundry's cached totals are 99 here.
NO_DICE = re.compile(
    r"(?:\b(?:type|id|mode|schema_version|attribute|subtype|specialization|attr|allocated|mods\.difficulty)"
    r"|(?:attribs|extraSkills)\..*\.name|Kind\.name)$"
)


def places(holder, path=""):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, dict | list):
            yield from places(value, f"{path}{value.get('name', key) if isinstance(value, dict) else key}.")
        elif type(value) in (str, int) and value != 99 and not NO_DICE.search(f"{path}{key}"):
            yield f"{path}{key}", holder, key


def read(document):
    try:
        return in_rules_and_remarks(convert(as_file(document)))
    except Unreadable:
        return None


@pytest.mark.parametrize("name", DOCUMENTS)
def test_no_dice_code_in_any_value_is_lost_in_silence(name):
    chance, document = random.Random(name), json.loads(json.dumps(DOCUMENTS[name]))
    before, lost = read(document), []
    for path, holder, key in list(places(document)) * FUZZ:
        value, dice = holder[key], chance.randrange(31, 60)
        if re.fullmatch(r"[-+]?[0-9]+(?:D\S*)?", str(value)):  # it may be added to another, so any change will do
            holder[key] = f"{dice}D"
            is_kept = read(document) != before
            if path.endswith(("mod", "base", "score", "attack", "damage")):  # as Foundry stores them
                holder[key] = dice * 3
                is_kept &= read(document) != before
        else:
            holder[key] = chance.choice(["{} {}D", "{} (+{}D)", "{}: {}D+1 at night"]).format(value, dice).strip()
            is_kept = (after := read(document)) is None or str(dice) in dice_in(str(after))
        lost += [] if is_kept else [f"{path} = {holder[key]}"[-90:]]
        holder[key] = value
    assert not lost, "\n".join(lost)


def test_a_templates_own_gear_does_not_hide_the_dice_in_its_description():
    assert "Blaster pistol (4D)" in read(foundry_template())[1]
