"""Everything that hangs from a character, for a page that only reads."""

from campaigns.bundle import Bundle, Parts, Slot, attach
from campaigns.models import Member, User
from characters.gear.models import Armor, Item, Weapon
from characters.plans.models import PinnedPlan
from characters.sheet.character import Character
from characters.sheet.holdings import Balance, StatValue
from characters.sheet.portrait import Portrait
from characters.sheet.profile import Profile

RELATIONS = {
    "stat_rows": StatValue,
    "balance_rows": Balance,
    "weapons": Weapon,
    "armors": Armor,
    "items": Item,
    "profile": Profile,
    "portrait": Portrait,
    "pinned_plan": PinnedPlan,
}


@Bundle
def _rows(character: Slot) -> Parts:
    return {
        **{name: model._default_manager.filter(character=character) for name, model in RELATIONS.items()},
        "owner": Member.objects.filter(characters=character),
        "user": User.objects.filter(memberships__characters=character),
    }


def is_prefetched(character: Character) -> bool:
    return getattr(character, "_prefetched_objects_cache", {}).keys() >= {"stat_rows", "items"}


def prefetch_sheet(character: Character) -> Character:
    """One query, and none the second time. Reloading the character, as every write does, drops what it fetched."""
    if not is_prefetched(character):
        rows = _rows(character=character.pk)
        users = rows.pop("user")
        for owner in rows["owner"]:
            attach(owner, user=users)
        attach(character, **rows)
    return character
