"""An actor's weapons, armor and equipment."""

from operator import itemgetter

from d6.dice import DIE, code
from d6.gear import bonus
from exchange.formats.parsed import WrittenCharacter, WrittenGear
from exchange.formats.readers.foundry import fields
from exchange.formats.readers.foundry.fields import ATTRIBUTES, SCALES, Item
from exchange.formats.readers.node import Node, labelled, paragraphs

KINDS = {"weapon", "armor", "gear", "cybernetic", "vehicle", "vehicle-gear", "starship-gear"}
_MELEE = ("melee", "mêlée", "cuerpo a cuerpo", "ближний")  # a world stores it in its own language
_PENALTIES = {f"attributes.{key}.mod": name for key, name in ATTRIBUTES.items()}


def read_gear(character: WrittenCharacter, item: Item, specializations: set[str]) -> WrittenGear:
    stats = item.stats
    quantity = stats["quantity"].number()
    gear = WrittenGear(item.name, 1 if quantity is None else quantity, kind="item", notes=stats["description"].prose())
    gear.price = stats["cost"].number() or None
    if item.kind == "armor":
        gear.kind, gear.physical, gear.energy = "armor", fields.pips(stats["pr"]), fields.pips(stats["er"])
        gear.worn = stats["equipped"].inner("value").flag() is not False
    elif item.kind == "weapon":
        gear.kind, gear.skill = "weapon", stats["stats"]["skill"].line()
        if (narrower := f"{gear.skill}: {stats['stats']['specialization'].line()}").lower() in specializations:
            gear.skill = narrower
        gear.damage, gear.ammo = _damage(character, item), fields.number(stats["ammo"]) or None
        if any(reaches := [stats["range"][band] for band in ("short", "medium", "long")]):
            gear.ranges = "/".join(reach.line() for reach in reaches)
        if fields.choice(stats["subtype"]) in _MELEE:
            gear.difficulty = fields.choice(stats["difficulty"])
        gear.notes = paragraphs(_extras(stats), gear.notes)
    penalties = []
    for path, value in fields.changes(item.effects):
        if gear.kind == "armor" and path in _PENALTIES and (pips := value.number() or 0) < 0:
            penalties.append(f"-{bonus(-pips)[1:]} {_PENALTIES[path]}")
        else:
            character.left_out.append(effect(item.name, path, value))
    gear.penalties = ", ".join(penalties)
    return gear


def effect(source: str, path: str, value: Node) -> str:
    """Foundry changes numbers by itself, in ways that a sheet here has no place for."""
    what = _PENALTIES.get(path, path.removesuffix(".value").removesuffix(".mod"))
    return f"the effect of {source[:100]} on {what} ({value.shown()}{' pips' if path in _PENALTIES else ''})"


def _damage(character: WrittenCharacter, item: Item) -> str:
    stats = item.stats
    damage, stun = stats["damage"], stats["stun"]
    pips, effects = fields.pips(damage), ""
    if isinstance(stun.value, dict) and stun["stun_only"].flag():
        pips, effects = fields.pips(stun) or pips, " stun"
    scale = fields.pips(stats["scale"])
    if scale and scale not in SCALES:
        character.left_out.append(f"{item.name}'s scale of {code(scale)}")
    elif scale:
        effects += f" {SCALES[scale]}-scale"
    blast = _blast(character, stats)
    if (own := fields.pips(damage)) and own not in (blast or [pips]):
        character.left_out.append(f"{item.name}'s damage of {code(own)}, beside its {'blast' if blast else 'stun'}")
    if blast:
        return "/".join(map(code, blast)) + effects
    if isinstance(damage.value, dict) and _adds_strength(item):
        return f"STR{bonus(pips) if pips else ''}{effects}"
    return f"{code(pips)}{effects}" if pips else ""


def _adds_strength(item: Item) -> bool:
    damage = item.stats["damage"]
    if damage["muscle"].flag():
        return True
    if fields.choice(item.stats["subtype"]) not in _MELEE:
        return False
    if (said := damage["str"].flag()) is not None:
        return said
    return "lightsab" not in f"{item.name} {item.stats['stats']['skill'].line()}".lower()


def _zones(stats: Node) -> list[Node]:
    """From the centre out."""
    return [zone for _, zone in sorted(stats["blast_radius"].pairs(), key=itemgetter(0))]


def _blast(character: WrittenCharacter, stats: Node) -> list[int]:
    zones = [damage for zone in _zones(stats) if (damage := zone["damage"].pips())]
    # Compendiums write a grenade's 5D/4D/3D/2D as 5, 4, 3, 2, which as pips would be a firework.
    if zones and max(zones) <= 12 and any(damage % DIE for damage in zones):
        character.assumed.append("The damage in a blast's zones is too small to be pips, so it is read as dice.")
        return [damage * DIE for damage in zones]
    return zones


def _extras(stats: Node) -> str:
    radius = "/".join(zone["range"].line() for zone in _zones(stats) if zone["range"])
    stun = fields.pips(stats["stun"])
    mods = fields.weapon_modifiers(stats)
    return labelled({"Blast radius": radius, "Stun damage": code(stun) if stun else "", **mods})
