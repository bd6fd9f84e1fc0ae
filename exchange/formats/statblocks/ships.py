"""A starship's or a vehicle's block. What a ship's card has no place for becomes its notes."""

import re

from d6.gear import SCALES
from exchange.formats.parsed import WrittenShip, WrittenShipWeapon
from exchange.formats.statblocks.characters import first_line, title_of
from exchange.formats.statblocks.codes import leading_code, rating
from exchange.formats.statblocks.labels import Field
from exchange.formats.statblocks.markup import BULLET, HEADING
from exchange.formats.statblocks.phrases import prose, tidy

_LABELS = (
    "name|craft|type|scale|length|crew skill|skill|crew|passengers|cargo capacity|consumables|cost|cover|"
    "hyperdrive multiplier|hyperdrive backup|nav computer|man(?:eu|oeu)v(?:e)?rability|space range|atmosphere range|"
    "altitude range|space|atmosphere|move|hull|body strength|shields|sensors|passive|scan|search|focus|weapons?|"
    "fire arc|fire control|fire rate|range|ammo|damage|capsule|description|game notes|notes?|source"
)
_LABEL = re.compile(rf"\b(?!(?<=missile )weapons)({_LABELS}) ?(?::|(?<=hull )(?=[0-9]))", re.I | re.A)
_NEXT_ENTRY = re.compile(rf"\n[ {BULLET}]*+(?:{_LABELS}) ?:", re.I | re.A)
_RATINGS = {"hull": "hull", "body strength": "hull", "shields": "shields"}
_OF_A_WEAPON = {"fire arc", "crew", "scale", "skill", "fire control", "fire rate", "ammo", "damage", "range"}

Entries = list[tuple[str, str]]


def read(fields: list[Field]) -> WrittenShip:
    ship, title = WrittenShip(), title_of(fields)
    if title:
        ship.name, rest = first_line(title.text)
        ship.unread += [prose(rest)] if tidy(rest) else []
    opening, *parts = _LABEL.split(
        "".join(field.written for field in fields if field is not title).replace(HEADING, "")
    )
    ship.unread += [prose(opening)] if tidy(opening) else []
    own, weapons = _sorted(list(zip(parts[::2], parts[1::2], strict=True)))
    notes = [f"{label}: {prose(text)}".strip() for label, text in own if not _read_entry(ship, label.lower(), text)]
    for name, entries in weapons:
        if not _read_weapon(ship, name, entries):
            notes.append(f"{name}: {_joined(entries)}")
            ship.assumed.append(f"“{name}” has no damage code, and was kept in the notes.")
    ship.notes, ship.name = "\n".join(notes), ship.name or ship.craft
    return ship


def end_of_secret(text: str) -> int:
    """The scanner knows few of a ship's labels, so it lets a secret run on over the lines that have them."""
    return entry.start() if (entry := _NEXT_ENTRY.search(text)) else len(text)


def _sorted(entries: Entries) -> tuple[Entries, list[tuple[str, Entries]]]:
    """The ship's own entries, and each weapon's. A weapon's name is the line above its first."""
    own: Entries = []
    weapons: list[tuple[str, Entries]] = []
    armed, name = False, ""
    for place, (label, text) in enumerate(entries):
        key = label.lower()
        following = entries[place + 1][0].lower() if place + 1 < len(entries) else ""
        armed = key.startswith("weapon") or (armed and key.split()[-1] in {*_OF_A_WEAPON, "arc", "control", "rate"})
        if armed and name:
            weapons.append((name, []))
        value, name = first_line(text) if armed and following in _OF_A_WEAPON else (text, "")
        if key.startswith("weapon") and following in _OF_A_WEAPON:
            name = tidy(text) or "Weapon"
        else:
            name = tidy(name.replace(BULLET, ""))
            (weapons[-1][1] if armed and weapons else own).append((label, value))
    return own, weapons


def _read_entry(ship: WrittenShip, label: str, text: str) -> bool:
    """Whether the whole entry found a place."""
    value, rest = first_line(text)
    field = "maneuverability" if label.startswith("man") else _RATINGS.get(label, label)
    if field not in ("name", "craft", "skill", "scale", "maneuverability", "hull", "shields") or getattr(ship, field):
        return False
    if field in ("name", "craft", "skill"):
        setattr(ship, field, tidy(value))
    elif field == "scale":
        ship.scale = _scale(value)
        return bool(ship.scale) and not tidy(rest)
    else:
        written, rest = leading_code(text)
        if not written or (pips := rating(written, field, ship.assumed)) is None:
            return False
        setattr(ship, field, pips)
    return not tidy(rest)


def _read_weapon(ship: WrittenShip, name: str, entries: Entries) -> bool:
    weapon, notes = WrittenShipWeapon(name, 0), []
    for label, text in entries:
        field, (written, rest) = label.lower().replace(" ", "_"), leading_code(text)
        if field in ("damage", "fire_control") and written and not getattr(weapon, field):
            setattr(weapon, field, rating(written, name, ship.assumed) or 0)
        elif field in ("skill", "scale") and not getattr(weapon, field):
            setattr(weapon, field, tidy(text) if field == "skill" else _scale(text))
            rest = "" if getattr(weapon, field) else text
        else:
            rest = text
        notes += [(label, text)] if tidy(rest) else []
    weapon.notes = _joined(notes)
    ship.weapons += [weapon] if weapon.damage else []
    return bool(weapon.damage)


def _scale(text: str) -> str:
    scale = re.sub(r"[ -](?:ship|scale)$", "", tidy(text).lower())
    return scale if scale in SCALES else ""


def _joined(entries: Entries) -> str:
    return "; ".join(f"{label}: {tidy(text)}" for label, text in entries)
