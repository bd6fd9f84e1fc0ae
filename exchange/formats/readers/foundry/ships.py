"""A starship or a vehicle. What a card has no field for goes in its notes."""

from d6.dice import code
from exchange.formats.parsed import WrittenCharacter, WrittenShip, WrittenShipWeapon
from exchange.formats.readers.foundry import fields, gear
from exchange.formats.readers.foundry.actors import read_skills
from exchange.formats.readers.foundry.fields import SCALES, Item
from exchange.formats.readers.node import Node, labelled, paragraphs

_FACTS = {
    "length": "Length in metres",
    "tonnage": "Tonnage",
    "crew": "Crew",
    "passengers": "Passengers",
    "cargo_capacity": "Cargo capacity",
    "cover": "Cover",
    "altitude": "Altitude",
    "interstellar_drive": "Hyperdrive multiplier",
    "cost": "Cost",
}
_BONUSES = {"ranged": "Attack bonus", "ranged_damage": "Damage bonus", "ram": "Ramming", "ram_damage": "Ramming damage"}


def read_ship(document: Node) -> WrittenShip:
    stats, items = fields.payload(document), fields.items(document["items"])
    is_starship = document["type"].line().lower() == "starship"
    ship = WrittenShip(
        name=document["name"].line(),
        craft=fields.line(stats["vehicle_type"]),
        skill=_skill(stats),
        maneuverability=fields.pips(stats["maneuverability"]),
        hull=fields.pips(stats["toughness"]),
        shields=stats["shields"].inner("value", "score").pips() or 0,
    )
    scale = fields.pips(stats["scale"])
    ship.scale = SCALES.get(scale, "")
    if not ship.scale or (is_starship and not scale):
        ship.scale = "starfighter" if is_starship else "speeder"
        ship.assumed.append(f"The file's scale of {code(scale)} fits no such craft, so it is {ship.scale} scale.")
    if armor := fields.pips(stats["armor"]):
        ship.hull += armor
        ship.assumed.append(f"Its {code(armor)} of armor is counted in its hull.")
    if (state := fields.choice(stats["damage"])) and "none" not in state:
        ship.left_out.append(f"its damage: {state}")
    ship.weapons = [_weapon(item, ship) for item in items if item.kind.endswith("weapon")]
    ship.left_out += [gear.effect(item.name, *change) for item in items for change in fields.changes(item.effects)]
    fields.leave_modifiers(stats)
    carried = [item for item in items if not item.kind.endswith(("weapon", "skill", "specialization"))]
    facts = {
        "Space" if is_starship else "Move": fields.line(stats["move"]),
        "Atmosphere": _atmosphere(stats["atmospheric"]),
        **{label: fields.line(stats[key]) for key, label in _FACTS.items() if stats[key].inner("value")},
        **{label: code(pips) for key, label in _BONUSES.items() if (pips := fields.pips(stats[key]))},
        "Sensors": _sensors(stats["sensors"]),
        "Pilot": stats["embedded_pilot"]["actor"]["name"].line(),
        "Crew skill": _crew_skill(stats, items, ship),
        "Carries": ", ".join(map(_counted, carried)),
    }
    described = labelled({item.name: item.stats["description"].prose() for item in carried})
    ship.notes = paragraphs(labelled(facts), fields.prose(stats["description"]), described)
    return ship


def _counted(item: Item) -> str:
    quantity = item.stats["quantity"].number()
    return item.name if quantity in (None, 1) else f"{item.name} ×{quantity}"


def _skill(stats: Node) -> str:
    skill, narrower = fields.line(stats["skill"]), fields.line(stats["specialization"])
    return f"{skill}: {narrower}" if skill and narrower else skill


def _weapon(item: Item, ship: WrittenShip) -> WrittenShipWeapon:
    stats = item.stats
    reaches = [stats["range"][band] for band in ("short", "medium", "long")]
    facts = {
        "Number": stats["quantity"].line() if stats["quantity"].number() not in (None, 1) else "",
        "Arc": fields.line(stats["arc"]),
        "Range": "/".join(reach.line() for reach in reaches) if any(reaches) else "",
        "Ammo": str(fields.number(stats["ammo"]) or ""),
        **fields.weapon_modifiers(stats),
    }
    # A weapon's scale of 0 means its ship's.
    if (scale := fields.pips(stats["scale"])) not in SCALES:
        ship.left_out.append(f"{item.name}'s scale of {code(scale)}")
    return WrittenShipWeapon(
        name=item.name,
        damage=fields.pips(stats["damage"]),
        skill=_skill(stats),
        scale=SCALES.get(scale, "") if scale else "",
        fire_control=fields.pips(stats["fire_control"]),
        notes=paragraphs(labelled(facts, ". "), stats["description"].prose()),
    )


def _atmosphere(atmospheric: Node) -> str:
    move, speed = fields.number(atmospheric["move"]), fields.number(atmospheric["kph"])
    return "; ".join(filter(None, (f"{move}" if move else "", f"{speed:,} km/h" if speed else "")))


def _sensors(sensors: Node) -> str:
    modes = [(name, mode["range"], fields.pips(mode)) for name, mode in sensors["types"].pairs()]
    return ", ".join(f"{name} {reach.line()}/{code(pips)}" for name, reach, pips in modes if reach or pips)


def _crew_skill(stats: Node, items: list[Item], ship: WrittenShip) -> str:
    """A ship may carry its pilot's attributes and skills as its own."""
    crew = WrittenCharacter()
    read_skills(crew, stats["attributes"], items)
    ship.left_out += crew.left_out
    ship.assumed += crew.assumed
    attributes = [f"{name.title()} {code(pips)}" for name, pips in sorted(crew.attributes.items()) if pips]
    skills = [
        f"{': '.join(filter(None, (skill.name, skill.specialization))).lower()} {code(skill.pips)}"
        for skill in crew.skills
        if skill.pips
    ]
    return ", ".join(attributes + skills)
