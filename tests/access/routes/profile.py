from characters.models import Armor, Portrait, Weapon
from tests.access.roles import GM, MANAGERS, MEMBERS

ROUTES = {
    **dict.fromkeys(["skills", "find_skills", "gear", "story", "passage", "portrait"], MEMBERS),
    **dict.fromkeys(["tick_used", "move_credits", "wear", "add_gear", "edit_gear", "remove_gear"], MANAGERS),
    **dict.fromkeys(["edit_passage", "hang_portrait", "take_portrait_down", "copy_character"], MANAGERS),
    "keep_count_secret": GM,
}


def arguments(table, character):
    Portrait.objects.create(character=character, image=b"", digest="0")
    return {
        "gear_kind": "weapon",
        "gear_id": Weapon.objects.create(character=character, name="Blaster", skill="blaster").pk,
        "armor_id": Armor.objects.create(character=character, name="Blast Vest").pk,
        "passage_key": "background",
    }
