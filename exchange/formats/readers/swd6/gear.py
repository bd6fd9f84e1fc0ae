"""Gear from the generator's catalogue is only a name. A player's own has its numbers."""

import re

from d6.gear import bonus
from exchange.formats.parsed import WrittenCharacter, WrittenGear
from exchange.formats.readers.node import Node, labelled, paragraphs

_OWN = {
    "customMelee": "weapon",
    "customRanged": "weapon",
    "customExplosives": "weapon",
    "customArmor": "armor",
    "customEquipment": "item",
}
_FILLED_IN = ("name", "dmg", "phys", "energy", "cost", "note")  # a row with none of these was added and left blank


def read_gear(character: WrittenCharacter, document: Node) -> None:
    worn = [bool(flag) for flag in document["armorWorn"].each()]
    from_catalogue = [
        *(WrittenGear(name.line(), kind="weapon") for key in ("melee", "ranged") for name in document[key].each()),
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
    own = [_own(row, key) for key in _OWN for row in document[key].each() if any(row[part] for part in _FILLED_IN)]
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


def _saber(saber: Node) -> WrittenGear:
    crystals = ", ".join(filter(None, (saber[key].line() for key in ("primary", "secondary", "tertiary"))))
    mods = ", ".join(filter(None, (mod.line() for mod in saber["mods"].each())))
    facts = {"Name": saber["name"].line(), "Color": saber["color"].line(), "Crystals": crystals, "Modifications": mods}
    return WrittenGear("Lightsaber", kind="weapon", skill="lightsaber", notes=labelled(facts))


def _own(row: Node, key: str) -> WrittenGear:
    quantity, cost = row["qty"].number(), row["cost"].number()
    quantity = 1 if quantity is None else quantity
    penalty = row["dexPen"].holding(row["dexPen"].line().lstrip("-−")).pips()
    return WrittenGear(
        name=row["name"].line(),
        kind=_OWN[key],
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
