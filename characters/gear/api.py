"""What a character carries, in the notations that `jedi-tracker convert` prints."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from characters.gear.models import Armor, Item, Weapon
from characters.sheet.character import Character
from d6.difficulty import Level
from d6.gear import bonus


class PieceOut(BaseModel):
    id: int = Field(description="Among those of its kind.")
    name: str
    notes: str
    price: int | None


class WeaponOut(PieceOut):
    kind: Literal["weapon"]
    skill: str
    damage: str | None = Field(examples=["4D"])
    ranges: str | None = Field(examples=["3-10/30/120"])
    difficulty: str | None = Field(description="To hit, in melee.")
    ammo: int | None
    colour: str | None = Field(description="Of a lightsaber's blade.")


class ArmorOut(PieceOut):
    kind: Literal["armor"]
    physical: str = Field(examples=["+1D"])
    energy: str
    penalties: str
    worn: bool


class ItemOut(PieceOut):
    kind: Literal["item"]
    quantity: int


GearOut = WeaponOut | ArmorOut | ItemOut


def gear_of(character: Character) -> list[GearOut]:
    return [
        *map(_weapon, character.weapons.all()),
        *map(_armor, character.armors.all()),
        *(ItemOut(**_piece(item), quantity=item.quantity) for item in character.items.all()),
    ]


def _piece(piece: Weapon | Armor | Item) -> dict[str, Any]:
    return {"id": piece.pk, "kind": piece.kind, "name": piece.name, "notes": piece.notes, "price": piece.price}


def _weapon(weapon: Weapon) -> WeaponOut:
    return WeaponOut(
        **_piece(weapon),
        skill=weapon.skill,
        damage=str(weapon.damage) if weapon.damage else None,
        ranges=str(weapon.ranges) if weapon.ranges else None,
        difficulty=None if weapon.difficulty is None else Level(weapon.difficulty).label,
        ammo=weapon.ammo,
        colour=weapon.colour or None,
    )


def _armor(armor: Armor) -> ArmorOut:
    return ArmorOut(
        **_piece(armor),
        physical=bonus(armor.physical),
        energy=bonus(armor.energy),
        penalties=armor.hindrance.replace("−", "-"),
        worn=armor.worn,
    )
