from d6.gear import SCALES
from exchange.readers.node import paragraphs
from exchange.readers.roll20.fields import Fields
from exchange.written import WrittenShip, WrittenShipWeapon


def read_ship(name: str, fields: Fields) -> WrittenShip:
    ship = WrittenShip(
        name=fields["ship_name"].line() or name,
        craft=fields["ship_craft"].line(),
        scale=_scale(fields["ship_scale"].line()),
        skill=fields["ship_skill"].line(),
        maneuverability=fields.rating("maneuverability", "maneuverabilitypip") or 0,
        hull=fields.rating("hull", "hullpip") or 0,
        shields=fields.rating("shield", "shieldpip") or 0,
        weapons=[_weapon(row) for row in fields.rows("shipweapon")],
    )
    ship.notes = paragraphs(fields["notes"].text(), fields["starshipequip"].text(), fields.rest().replace("; ", "\n"))
    return ship


def _weapon(row: Fields) -> WrittenShipWeapon:
    return WrittenShipWeapon(
        name=row["weapon_name"].line(),
        damage=row.rating("weapon_damage", "weapon_damage_pip", untouched=3) or 0,
        skill=row["weapon_skill"].line(),
        scale=_scale(row["weapon_scale"].line()),
        fire_control=row.rating("weapon_fire_control", "weapon_fire_control_pip") or 0,
        notes=row.rest().replace("weapon_", ""),
    )


def _scale(text: str) -> str:
    return next((scale for scale in SCALES if scale in text.lower()), "")
