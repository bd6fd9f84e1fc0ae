"""What a file marks as secret reaches only whoever brought it in, and a GM's fellow GMs."""

import json

import pytest
from django.urls import reverse

from characters.models import Character, PrivateNote
from exchange.formats import statblocks
from exchange.formats.parsed import WrittenCharacter
from exchange.importing.batches import rows_of
from exchange.importing.converting import convert
from exchange.importing.detect import detect
from play.models import Ship
from tests.exchange.archive.scenes import exported, moved
from tests.exchange.importing.test_pages import BEAST, ORREN, SHIP, Visit

CRAFT = "Skipjack\nCraft: YT-1300\nScale: Starfighter\nManeuverability: 1D\nHull: 4D\nShields: 2D\n"
GUN = "Weapons:\nLaser Cannon\nFire Arc: Turret\nDamage: 5D\n"
SHIPS = {
    "last": f"{CRAFT}GM notes: Xyzzy is aboard.",
    "over several lines": f"{CRAFT}Secret: A beacon.\nXyzzy hid it.\n\nOnly Xyzzy knows.",
    "under a heading": f"{CRAFT}\n## GM notes\nXyzzy is aboard.",
    "with a label inside": f"{CRAFT}Secret: It is stolen. Description: Xyzzy owns it. Crew: Xyzzy.",
    "first": CRAFT.replace("Craft", "GM notes: Xyzzy is aboard.\nCraft"),
    "among the stats": CRAFT.replace("Shields", "Secret: Xyzzy is aboard.\nShields"),
    "after a weapon": f"{CRAFT}{GUN}GM notes: Xyzzy rigged it.",
    "in a capsule": f"{CRAFT}Capsule: An old freighter. GM notes: Xyzzy is aboard.",
    "in brackets": f"{CRAFT}Capsule: An old freighter (GM note: Xyzzy is aboard).",
    "in lower case": f"{CRAFT}Capsule: An old freighter\ngm notes: Xyzzy is aboard.",
}


def roll20(**fields):
    attribs = [{"name": name, "current": value} for name, value in ({"dexterity": 3} | fields).items()]
    return json.dumps({"schema_version": 3, "character": {"name": "Cat", "attribs": attribs}})


CHARACTERS = {
    "last": f"{BEAST}Secret: Xyzzy is her father.",
    "with a label inside": f"{BEAST}Secret: She spies. Objectives: Obey Xyzzy.",
    "in brackets": f"{BEAST}Capsule: A stray (secret: Xyzzy is her father).",
    "on a piece of gear": f"{BEAST}Equipment: Comlink (GM note: Xyzzy listens in), datapad",
    "after a skill": BEAST.replace("PERCEPTION", "Dodge 4D\nsecret: Xyzzy is her father.\nPERCEPTION"),
    "in an infobox": f"{{{{Infobox|name=Cat|species=Human|gm_notes=Xyzzy is her father.}}}}\n{BEAST}",
    "struck through": f"{BEAST}~~Secret: Xyzzy is her father.~~",
    "in Roll20's notes": roll20(notes="Owes 50 credits.\nGM notes: Xyzzy is her father."),
    "in a Roll20 field of its own": roll20(secret="Xyzzy is her father."),
    "in Foundry's HTML": json.dumps(
        {
            "name": "Cat",
            "type": "npc",
            "items": [],
            "system": {
                "attributes": {"agi": {"base": 9}, "mec": {"base": 9}},
                "background": "<p>A stray.</p><p><b>Secret:</b> Xyzzy.</p>",
            },
        }
    ),
    "in a .swd6.json": json.dumps(
        {"version": 1, "info": {"name": "Cat", "species": "Human", "notes": "Secret: Xyzzy"}, "attrs": {}, "skills": {}}
    ),
}


def brought_in(table, client, text):
    visit = Visit(client, table.campaign)
    visit.paste(text)
    visit.send()


@pytest.mark.parametrize("text", SHIPS.values(), ids=SHIPS)
def test_a_ships_secret_is_kept_apart_from_the_rest(text):
    (ship,) = convert(text.encode())["ships"]
    assert "Xyzzy" in "".join(ship.pop("secrets", ()))
    assert "Xyzzy" not in str(ship)
    assert ship["name"] == "Skipjack"
    assert ship["shields"] == "2D"


@pytest.mark.parametrize("text", CHARACTERS.values(), ids=CHARACTERS)
def test_a_characters_secret_is_kept_apart_from_the_rest(text):
    (character,) = convert(text.encode())["characters"]
    assert "Xyzzy" in "".join(character.pop("secrets", ()))
    assert "Xyzzy" not in str(character)


def test_the_words_around_a_secret_stay():
    text = f"{BEAST}Equipment: Comlink (GM note: bugged), datapad\nSecret: She spies.\nCapsule: Her secret: she sings."
    (character,) = detect(text).characters
    assert [piece.name.lower() for piece in character.gear] == ["comlink", "datapad"]
    assert character.story == {"background": "Her secret: she sings."}


def test_a_block_in_one_paragraph_goes_on_after_its_secret():
    (character,) = detect("Spy. Secret: Works for Xyzzy. Dexterity 3D, Strength 2D. Move: 12.").characters
    assert character.attributes == {"dexterity": 9, "strength": 6}
    assert character.move == 12


FOUNDRY_SHIP = json.dumps(SHIP | {"system": SHIP["system"] | {"description": "<p>Old.</p><p>GM notes: Xyzzy.</p>"}})


@pytest.mark.parametrize("text", [SHIPS["last"], FOUNDRY_SHIP], ids=["text", "Foundry"])
def test_a_gms_ship_has_its_secret_in_notes_that_only_gms_read(table, signed_in, text):
    gm, player = signed_in(table.gm), signed_in(table.player)
    brought_in(table, gm, text)
    ship = Ship.objects.get()
    for url in (ship.get_absolute_url(), reverse("edit_ship", args=[ship.pk])):
        assert "Xyzzy" in gm.get(url).text
        assert "Xyzzy" not in player.get(url).text
    assert "Xyzzy" in moved(exported(table.campaign, table.gm), table.outsider).ships.get().gm_notes


def test_a_player_cannot_write_over_a_ships_gm_notes(table, signed_in):
    brought_in(table, signed_in(table.gm), SHIPS["last"])
    card = {"name": "Renamed", "scale": "starfighter", "skill": "space transports", "hull": "4D", "gm_notes": "Gone"}
    signed_in(table.player).post(reverse("edit_ship", args=[Ship.objects.get().pk]), card)
    assert Ship.objects.get().name == "Renamed"
    assert "Xyzzy" in Ship.objects.get().gm_notes


def test_a_players_ship_leaves_its_secret_off_and_says_so(table, signed_in):
    visit = Visit(signed_in(table.player), table.campaign)
    assert "marks as secret is left off" in visit.paste(SHIPS["over several lines"])
    visit.send()
    assert Ship.objects.exists()
    assert b"Xyzzy" not in exported(table.campaign, table.gm)


def test_a_players_secret_is_in_their_private_notes_and_nowhere_that_the_gm_reads(table, signed_in):
    brought_in(table, signed_in(table.player), f"{ORREN}Secret: Xyzzy is her father.")
    assert "Xyzzy" in PrivateNote.objects.get(author=table.player).text
    assert "Xyzzy" not in signed_in(table.gm).get(Character.objects.get().get_absolute_url(), follow=True).text
    assert b"Xyzzy" not in exported(table.campaign, table.gm)


def test_a_gms_secret_is_in_the_gms_notes(table, signed_in):
    brought_in(table, signed_in(table.gm), CHARACTERS["last"])
    assert Character.objects.get().profile.gm_notes == "Secret: Xyzzy is her father."


def test_a_secret_in_a_spreadsheets_cell_is_left_off_the_power_with_a_remark(table, signed_in):
    visit = Visit(signed_in(table.gm), table.campaign)
    visit.paste("Name,Control,Effect\nStill Mind,Easy,Calms the user. GM notes: Xyzzy hears it.\n")
    (row,) = rows_of(visit.batch).values()
    assert "Xyzzy" not in str(row.values)
    assert "Calms the user." in str(row.values)
    assert "marks as secret" in str(row.remarks)


def test_a_story_that_only_looks_secret_reads_back_from_its_stat_block_as_it_was():
    story = {"background": "A stray (secret: she sings).\nGM notes: none."}
    written = WrittenCharacter("Cat", attributes={"dexterity": 9}, story=story)
    (character,) = detect(statblocks.write(written)).characters
    assert character.story == story
