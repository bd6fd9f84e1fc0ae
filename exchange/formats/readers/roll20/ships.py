"""A starship or a vehicle, whose sheets share most of their fields. What a card has no field for goes in its notes."""

from d6.gear import SCALES
from exchange.formats.parsed import WrittenShip, WrittenShipWeapon
from exchange.formats.readers.node import Node, labelled, paragraphs
from exchange.formats.readers.roll20.fields import Fields

UNTOUCHED_DAMAGE = 3
# Two are misspelt on the sheet itself.
_FACTS = {
    "ship_type": "Type",
    "ship_length": "Length",
    "vehicle_length": "Vehicle's length",
    "ship_crew": "Crew",
    "ship_gunners": "Gunners",
    "ship_skel_crew": "Skeleton crew",
    "ship_skel_diff": "Difficulty added with a skeleton crew",
    "ship_passangers": "Passengers",
    "ship_cargo_capacity": "Cargo capacity",
    "consumables": "Consumables",
    "consumables_max": "Consumables when full",
    "hyperdrive_rating": "Hyperdrive multiplier",
    "backup_rating": "Hyperdrive backup",
    "astrogation_system": "Nav computer",
    "ship_space": "Space",
    "ship_ground": "Move",
    "ship_athmosphere": "Speed in km/h",
}
_CREW = {"pilot": "piloting", "sensor": "sensors", "shield": "shields"}
_SENSORS = ("passive", "scan", "search", "focus")
_TEXTS = ("notes", "starshipequip", "vehiclenotes", "cargonotes")


def read_ship(name: str, bio: str, fields: Fields, kind: str) -> WrittenShip:
    """`kind` is "ship" or "vehicle", as the fields' names have it."""
    ship = WrittenShip(
        name=fields[f"{kind}_name"].line() or name,
        craft=fields["ship_craft"].line(),
        scale=_scale(fields[f"{kind}_scale"]),
        skill=fields["ship_skill"].line(),
        maneuverability=fields.rating("maneuverability", "maneuverabilitypip") or 0,
        hull=fields.rating("hull", "hullpip") or 0,
        shields=fields.rating("shield", "shieldpip") or 0,
        weapons=[_weapon(row) for row in fields.rows(f"{kind}weapon")],
    )
    if kind == "vehicle" and not ship.scale:
        ship.scale = "speeder"
        ship.assumed.append("The file gives no scale that the rules know, so it is speeder scale.")
    facts = {label: fields[key].line() for key, label in _FACTS.items()}
    crew = {skill: fields.code(f"{key}_skill", f"{key}skillpip") for key, skill in _CREW.items()}
    facts["Crew skill"] = ", ".join(f"{skill} {code}" for skill, code in crew.items() if code)
    facts["Sensors"] = ", ".join(filter(None, (_sensor(fields, mode) for mode in _SENSORS)))
    texts = [fields[key].text() for key in _TEXTS]
    ship.notes = paragraphs(labelled(facts), *texts, bio, fields.rest().replace("; ", "\n"))
    return ship


def _sensor(fields: Fields, mode: str) -> str:
    reach, code = fields[f"sensor_{mode}_range"].line(), fields.code(f"sensor_{mode}", f"sensor_{mode}pip")
    return f"{mode} {reach or '?'}/{code or '0D'}" if reach or code else ""


def _weapon(row: Fields) -> WrittenShipWeapon:
    facts = {key.title(): row[f"weapon_{key}"].line() for key in ("arc", "location", "crew", "ammo", "notes")}
    for medium in ("space", "atmosphere"):
        bands = (f"weapon_range_{medium}{band}" for band in ("_pb", "_s", "", "_l"))
        facts[f"{medium.title()} range"] = row.ranges(*bands)
    facts["Gunner"] = row.code("weapon_gunnery_skill", "weapon_gunnery_skill_pip")
    return WrittenShipWeapon(
        name=row["weapon_name"].line(),
        damage=row.rating("weapon_damage", "weapon_damage_pip", UNTOUCHED_DAMAGE) or 0,
        skill=row["weapon_skill"].line(),
        scale=_scale(row["weapon_scale"]),
        fire_control=row.rating("weapon_fire_control", "weapon_fire_control_pip") or 0,
        notes=". ".join(filter(None, (labelled(facts, ". "), row.rest()))),
    )


def _scale(node: Node) -> str:
    """It is free text, which may say more than a scale, or none that the rules know."""
    text = node.line().lower()
    scale = next((scale for scale in SCALES if scale in text), "")
    if text.removesuffix("scale").strip(" -") != scale:
        node.leave_unread()
    return scale
