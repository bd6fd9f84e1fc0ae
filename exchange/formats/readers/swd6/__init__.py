"""The SWD6 Character Generator's .swd6.json, which holds only what was added to a species' minimums."""

import re
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any

from d6.dice import DIE, HIGHEST_RATING, parse_rating
from d6.gear import bonus
from d6.powers import FORCE_SKILLS
from d6.stats import ATTRIBUTES
from exchange.formats.parsed import Unreadable, WrittenCharacter, WrittenGear, WrittenSkill
from exchange.formats.readers.node import Node, labelled, paragraphs, total
from exchange.formats.words import species_key
from powers.tables import read_table

NAME = "SWD6 Character Generator"

KEYS = dict(zip(("dex", "kno", "mec", "per", "str", "tec"), ATTRIBUTES, strict=True))
DROID_MINIMUM = 3

_OWN_GEAR = {
    "customMelee": "weapon",
    "customRanged": "weapon",
    "customExplosives": "weapon",
    "customArmor": "armor",
    "customEquipment": "item",
}
_FILLED_IN = ("name", "dmg", "phys", "energy", "cost", "note")  # a row with none of these was added and left blank


def recognises(document: dict[str, Any]) -> bool:
    return isinstance(document.get("info"), dict) and ("attrs" in document or document.get("kind") == "ship")


def read(document: Node) -> WrittenCharacter:
    info, points = document["info"], document["points"]
    if "attrs" not in document.value:
        raise Unreadable(
            "This is a ship from the SWD6 Character Generator. Only its characters and droids can be read."
        )
    character = WrittenCharacter(
        name=info["name"].line(),
        template=info["occupation"].line() or info["degree"].line(),
        force_sensitive=info["forceSensitive"].flag(),
        powers=[power.line() for power in document["powers"].each()],
        dark_side_points=points["dsp"].number(),
        move=points["moveImp"].number() or 0,
        story=_story(document),
    )
    if (version := document["version"].number()) not in (None, 1):
        character.assumed.append(f"This file is of version {version}, and was read as version 1. Check its numbers.")
    least = _species(character, document)
    for key, attribute in KEYS.items():
        if (added := total(document["attrs"][key], document["attrsCP"][key])) is not None:
            character.attributes[attribute] = least.get(attribute, 0) + added
    for skill in FORCE_SKILLS:
        if pips := total(document["force"][skill], document["forceCP"][skill]):
            character.force[skill] = pips
    spent = _skills(character, document)
    _points(character, document, spent)
    _gear(character, document)
    for key in ("mods", "modsCP", "customMods"):
        if document[key]:
            document[key].at("the droid's modifications").leave_unread()
    if info["portrait"]:
        character.left_out.append("the portrait, which can be added on the sheet")
    return character


def _species(character: WrittenCharacter, document: Node) -> dict[str, int]:
    """The minimums, where the file or the generator has them. Otherwise the rulebook will have to."""
    info, custom = document["info"], document["customSpecies"]
    name, custom_name = info["species"].line(), custom["name"].line()
    character.species = (info["nearHuman"].line() if name == "Near-Human" else "") or name
    if info["degree"] and not name:
        character.species, character.move = "Droid", info["move"].number()
        return dict.fromkeys(ATTRIBUTES, DROID_MINIMUM)
    # The generator saves a blank custom species with every character, so that one is there proves nothing.
    is_custom = name.lower() in ("custom", "", custom_name.lower())
    if custom["mins"] and (is_custom or "name" not in custom.value):
        mins = custom["mins"]
        values = [
            node.pips() for node in ([mins[key] for key in KEYS] if isinstance(mins.value, dict) else mins.each())
        ]
        character.species = custom_name or name
        if len(values) == len(KEYS) and None not in values:
            character.move = (custom["move"].number() or 10) + (character.move or 0)
            lines = (line.text() for key in ("abilities", "story") for line in custom[key].each())
            character.story["abilities"] = paragraphs(*lines, character.story["abilities"])
            return {attribute: pips or 0 for attribute, pips in zip(ATTRIBUTES, values, strict=True)}
        mins.leave_unread()
    else:
        species, gender = character.species[:100], info["gender"].line()[:100]
        if least := _minimums().get(species_key(f"{species} {gender}")) or _minimums().get(species_key(species)):
            character.move = int(least["move"]) + (character.move or 0)
            return {attribute: parse_rating(least[attribute]) for attribute in ATTRIBUTES}
    character.above_species_minimum = True
    return {}


def _skills(character: WrittenCharacter, document: Node) -> int:
    """Returns the Character Points that were spent on them."""
    spent = 0
    parents = {
        f"{row['attr'].line()}|{row['name'].line()}": row["spec"].line() for row in document["extraSkills"].each()
    }
    for key, entry in document["skills"].pairs():
        attribute_key, _, name = key.partition("|")
        # The generator keeps an entry for any skill that was ever clicked.
        if (added := total(entry["c"], entry["cp"])) == 0:
            continue
        attribute, advanced = KEYS.get(attribute_key.lower(), ""), name.upper().startswith("(A)")
        base = 0 if advanced else character.attributes.get(attribute)
        if added is None or base is None:
            entry.leave_unread()
            continue
        skill = WrittenSkill(name[3:].strip() if advanced else name, base + added, attribute, advanced=advanced)
        if parent := parents.get(key):
            skill.name, skill.specialization = parent, skill.name
        character.skills.append(skill)
        spent += _price(base + added, entry["cp"], 2 if advanced else 0.5 if parent else 1)
    return spent


def _price(rating: int, bought: Node, rate: float = 1) -> int:
    """Of a rating's last pips, as the generator reckons it: each costs `rate` times the dice before it."""
    pips = range(rating - min(bought.pips() or 0, HIGHEST_RATING), rating)
    return sum(ceil(max(before // DIE, 1) * rate) for before in pips)


def _points(character: WrittenCharacter, document: Node, spent: int) -> None:
    points = document["points"]
    current = points["fpCurrent"] if points["fpCurrent"].value is not None else document["info"]["forcePoints"]
    character.force_points = (2 if character.force_sensitive else 1) if current.value is None else current.number()
    earned, other = points["cpEarned"].number() or 0, points["cpSpentOther"].number() or 0
    spent += sum(_price(character.attributes.get(name, 0), document["attrsCP"][key], 10) for key, name in KEYS.items())
    spent += sum(_price(character.force.get(skill, 0), document["forceCP"][skill]) for skill in FORCE_SKILLS)
    history = f"The file keeps no balance, only {earned:,} earned and {other:,} spent outside training."
    # The prices rest on the species' minimums, and a droid has its own.
    is_unknown = document["modsCP"] or (spent and (character.above_species_minimum or document["info"]["degree"]))
    if is_unknown or earned < other + spent:
        character.points_history = history
    else:
        character.character_points = earned - other - spent
        character.assumed += [f"{history} Its training cost {spent:,} at the generator's prices."] if spent else []


def _story(document: Node) -> dict[str, str]:
    info = document["info"]
    facts = {"gender": "Gender", "age": "Age", "height": "Height", "weight": "Weight", "planet": "Homeworld"}
    facts |= {"manufacturer": "Maker", "bodyType": "Body", "locomotion": "Locomotion", "scale": "Scale"}
    facts |= {"matrix": "Personality matrix", "player": "Played by"}
    looks = labelled({label: info[key].line() for key, label in facts.items()})
    return {
        "quote": info["quote"].text(),
        "description": paragraphs(looks, info["description"].text()),
        "personality": info["personality"].text(),
        "background": paragraphs(info["history"].text(), document["notes"].text(), info["notes"].text()),
        "objectives": info["objectives"].text(),
        "abilities": paragraphs(info["raceNotes"].text(), _databases(info)),
    }


def _databases(info: Node) -> str:
    slots = ((info[f"dbSkill{slot}"].line(), info[f"dbLevel{slot}"].line()) for slot in (1, 2))
    return "\n".join(f"Database: {skill} ({level})" for skill, level in slots if skill not in ("", "None"))


@cache
def _minimums() -> dict[str, dict[str, str]]:
    """Those that the generator counts from. Several differ from the rules' here: a Twi'lek's Dexterity by a die."""
    return {species_key(row["name"]): row for row in read_table(Path(__file__).with_name("species.csv"))}


def _gear(character: WrittenCharacter, document: Node) -> None:
    """Gear from the generator's catalogue is only a name. A player's own has its numbers."""
    worn = [bool(flag) for flag in document["armorWorn"].each()]
    from_catalogue = [
        *(
            WrittenGear(name.line(), kind="weapon", skill=_melee_skill(name.line()))
            for name in document["melee"].each()
        ),
        *(WrittenGear(name.line(), kind="weapon") for name in document["ranged"].each()),
        *(_saber(saber) for saber in document["sabers"].each()),
        *(
            WrittenGear(name.line(), kind="armor", worn=any(worn[place : place + 1]))
            for place, name in enumerate(document["armor"].each())
        ),
        *(
            WrittenGear(name, quantity, kind=kind)
            for key, kind in (("explosives", "weapon"), ("equipment", "item"))
            for name, count in document[key].pairs()
            if (quantity := count.number())
        ),
    ]
    own = [
        _own_gear(row, key)
        for key in _OWN_GEAR
        for row in document[key].each()
        if any(row[part] for part in _FILLED_IN)
    ]
    character.gear = from_catalogue + own
    credits = document["credits"]
    if earned := credits["earned"].number():
        spent = sum(credits[key].number() or 0 for key in ("spentMisc", "spentShip"))
        character.credits = earned - spent - sum(gear.price or 0 for gear in own)
        if from_catalogue:
            character.assumed.append(
                "The file lacks the prices of the generator's gear, so the credits still include them."
            )
    for loan in credits["loans"].each():
        if loan["amount"]:
            loan.at("a loan").leave_unread()


def _melee_skill(name: str) -> str:
    return "lightsaber" if "lightsab" in name.lower() else "melee combat"


def _saber(saber: Node) -> WrittenGear:
    crystals = ", ".join(filter(None, (saber[key].line() for key in ("primary", "secondary", "tertiary"))))
    mods = ", ".join(filter(None, (mod.line() for mod in saber["mods"].each())))
    facts = {"Name": saber["name"].line(), "Color": saber["color"].line(), "Crystals": crystals, "Modifications": mods}
    return WrittenGear("Lightsaber", kind="weapon", skill="lightsaber", notes=labelled(facts))


def _own_gear(row: Node, key: str) -> WrittenGear:
    quantity, cost = row["qty"].number(), row["cost"].number()
    quantity = 1 if quantity is None else quantity
    penalty = row["dexPen"].holding(row["dexPen"].line().lstrip("-−")).pips()
    return WrittenGear(
        name=row["name"].line(),
        kind=_OWN_GEAR[key],
        quantity=quantity,
        price=cost * quantity if cost else None,
        skill=row["skill"].line() or {"customMelee": "melee combat", "customExplosives": "grenade"}.get(key, ""),
        damage=row["dmg"].line(),
        ranges=re.sub(r"^([0-9]+)/(?=[0-9]+/[0-9]+/[0-9]+$)", r"\1-", row["ranges"].line()),
        difficulty=row["diff"].line(),
        ammo=row["ammo"].number(),
        physical=row["phys"].pips() or 0,
        energy=row["energy"].pips() or 0,
        penalties=f"-{bonus(penalty)[1:]} dexterity" if penalty else "",
        worn=row["active"].flag() is not False,
        notes=paragraphs(labelled({"Covers": row["loc"].line()}), row["note"].text()),
    )
