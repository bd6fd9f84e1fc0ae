"""What the demo's people carry, and what is written about them. All of it is invented."""

from campaigns.models import User
from characters.models import Armor, Character, Item, Weapon
from characters.sheet.story import PASSAGES, Story, Words
from powers import gear_tables

GEAR = {
    "Tessa Vhorn": ["Lightsaber", "Hold-Out Blaster", "Comlink", "Medpac", "Maru's patched cloak"],
    "Joran Mek": ["Blaster Pistol", "Knife", "Blast Helmet", "Lock picks", "Swoop goggles"],
    "Brix Callo": ["Heavy Blaster Pistol", "Stun Grenade", "Blast Vest", "Comlink", "Marked sabacc deck"],
    "Hurrak": ["Bowcaster", "Vibro-Ax", "Tool kit"],
    "Master Oren Dace": ["Lightsaber", "Staff"],
    "Inquisitor Sull": ["Double-Bladed Lightsaber", "Combat Jumpsuit"],
}
STORIES: dict[str, dict[str, Words]] = {
    "Tessa Vhorn": {
        "quote": "I was taught to be patient. I'm told it will take a while.",
        "description": "Twenty-six, tall, with a farmer's hands and a burn across the left one.",
        "background": "Grew up mending irrigation pumps on Dantooine, where an old neighbour noticed that she found "
        "the leaks before they opened. Maru taught her for four winters, then walked into the grass and was gone.",
        "objectives": "Find out where Maru went. Keep Joran alive long enough to teach him something.",
        "connections": "Owes Brix for two passages and a hatch. Caught Joran with his hand in her pocket.",
        "kin": "A grandmother who always knew who was at the door.",
        "private_notes": "The Shard spoke in Maru's voice once. Haven't told Master Oren.",
    },
    "Joran Mek": {
        "quote": "It was unlocked. More or less.",
        "description": "Seventeen and wiry, with one chipped horn.",
        "background": "Raced swoops for a gang that kept the winnings, and picked pockets to eat.",
        "objectives": "Buy his sister out of the same gang.",
        "midichlorians": 9_100,
    },
    "Brix Callo": {
        "quote": "Half now, half when nobody is shooting.",
        "personality": "Counts everything twice, and complains both times.",
        "objectives": "Make the last eleven payments on the Second Opinion.",
        "abilities": "Cybernetic left ear: +1D to search by sound.",
    },
    "Hurrak": {"description": "Grey at the muzzle, and gentle with droids.", "connections": "Brix's mechanic."},
    "Master Oren Dace": {"description": "A hermit who keeps bees, and answers questions a day late."},
}
GM_NOTES = {
    "Tessa Vhorn": "Maru is alive, and in Sull's keeping.",
    "Inquisitor Sull": "Was Oren's first student. Wants the Shard more than he wants the party.",
}


def furnish(character: Character, gm: User) -> None:
    by = character.owner.user if character.owner else gm
    for name in GEAR.get(character.name, ()):
        if weapon := gear_tables.weapons().get(name):
            Weapon(character=character, **weapon).add(by=by)
        elif armor := gear_tables.armor().get(name):
            Armor(character=character, **armor).add(by=by)
        else:
            Item(character=character, name=name).add(by=by)
    for key, words in STORIES.get(character.name, {}).items():
        Story(character, character.campaign.member(by)).write(PASSAGES[key], words)
    if notes := GM_NOTES.get(character.name):
        Story(character, character.campaign.member(gm)).write(PASSAGES["gm_notes"], notes)
