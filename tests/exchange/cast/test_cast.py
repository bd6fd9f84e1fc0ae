"""The Cast page, and a campaign's own library."""

import json
import re

import pytest
from django.contrib.messages import get_messages
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.house_rules.powers import CampaignPowers
from characters.models import Character, Currency, Entry
from characters.rules.rulebook import rulebook
from d6.pools import Pool
from d6.scripts import Hit
from d6.stats import ATTRIBUTES, Kind, Stat
from exchange.archive.reading import read
from exchange.cast.searching import Search
from exchange.cast.stock import stock
from exchange.formats.cells import write_xlsx
from exchange.formats.parsed import Unreadable
from play import fights
from play.models import Combatant, Ship
from play.moves import attacks
from tests.cast import fresh, rating
from tests.characters.own_powers import add_power, values
from tests.exchange.archive.scenes import exported, exported_character
from tests.pages import form_with
from tests.play import fighting

PIRATE = "Pirate\nDEXTERITY 3D\nBlaster 4D\nKNOWLEDGE 2D\nSTRENGTH 3D\nEquipment: Blaster pistol (4D)\n"
CRAFT = "name,scale,skill,maneuverability,hull,shields,era\nDart,starfighter,starfighter piloting,2D,3D+1,1D,old\n"
GUNS = "craft,weapon,arc,skill,fire_control,damage\nDart,Laser,front,starship gunnery,2D,5D\nDart,Jammer,all,,,\n"
SPECIES = (
    "Name,Attribute dice,Dex,Kno,Mec,Per,Str,Tec,Move,Abilities\nZib,12D" + ",1D/4D" * 6 + ",9,Quick [+1D dodge]\n"
)


class Gm:
    def __init__(self, client, campaign):
        self.client, self.campaign = client, campaign

    def get(self, route, *arguments, **query):
        return self.client.get(reverse(route, args=[self.campaign.pk, *arguments]), query).text

    def post(self, route, subject=None, **data):
        """Returns what the GM is told."""
        response = self.client.post(reverse(route, args=[(subject or self.campaign).pk]), data)
        self.client.cookies.pop("messages", None)
        return " ".join(map(str, get_messages(response.wsgi_request)))

    def use(self, use, **data):
        return self.post("use_entry", use=use, **data)

    def load(self, *contents, tags=""):
        files = [SimpleUploadedFile("a.csv", each.encode() if isinstance(each, str) else each) for each in contents]
        address = reverse("add_to_library", args=[self.campaign.pk])
        return self.client.post(address, {"file": files, "tags": tags}, follow=True).text

    def entry(self, name):
        return self.campaign.library.get(name=name)


@pytest.fixture
def gm(table, signed_in):
    return Gm(signed_in(table.gm), table.campaign)


def test_one_search_finds_the_cast_and_the_library_by_any_word(gm, table):
    gm.use("character:empire-stormtrooper")
    gm.load(PIRATE.replace("Pirate", "Retired Stormtrooper"))
    search = Search(table.campaign, "stormtroopers")
    assert [each.name for each in search.cast(9).shown] == ["Stormtrooper"]
    found = [entry.name for entry in search.library(9).shown]
    assert found == ["Stormtrooper", "Stormtrooper Armor", "Retired Stormtrooper", "Scout Trooper", "Snowtrooper"]
    assert Search(table.campaign, "stormtrooper", "armor").library(9).total == 1


def test_a_tap_makes_a_secret_character_with_its_gear_and_tags(gm, table, signed_in):
    gm.use("character:empire-stormtrooper")
    gm.use("character:empire-stormtrooper")
    first, second = table.campaign.characters.all()
    assert second.name == "Stormtrooper 2"
    assert first.tags == ["empire"]
    assert first.armors.get().penalties == {"dexterity": 3}
    assert not Character.objects.visible_to(table.player).exists()


def test_a_teacher_takes_the_force_sensitives_and_is_made_once(gm, table):
    ana, _ = table.character(), table.character("Brix", sensitive=False)
    gm.use("teacher:teachers-the-lantern-of-ossa-venn")
    cy = table.character("Cy")
    assert "is ready to teach Ana and Cy" in gm.use("teacher:teachers-the-lantern-of-ossa-venn")
    holocron = table.campaign.characters.get(kind=Character.Kind.HOLOCRON)
    assert [bond.student for bond in holocron.mentorships.open_for_study()] == [ana, cy]


def test_a_squad_joins_the_fight_or_starts_one(gm, table):
    assert gm.use("squad:empire-stormtrooper", how_many=6) == "Stormtrooper ×6 joined the fight."
    assert gm.use("squad:creatures-rancor", how_many=1) == "Rancor joined the fight, hidden until you show them."
    troopers, rancor = fighting.roster(table).places
    assert len(troopers.members) == 6
    assert fighting.roster(table)[troopers.members[0].key].actor.protection == {"physical": 6, "energy": 3}
    assert rancor.fight == troopers.fight


@pytest.mark.parametrize("entry", ["empire-stormtrooper", "starfighters-tie-fighter"])
def test_a_lone_one_of_a_type_leaves_the_next_unhurt(gm, table, entry):
    gm.use(f"squad:{entry}", how_many=1)
    [first] = fighting.roster(table).places[0].members
    attacks.deal(table.campaign, Hit(first.key, Pool(0, 500)), by=table.gm)
    gm.use(f"squad:{entry}", how_many=1)
    assert [place.is_out for place in fighting.roster(table).places] == [True, False]


@pytest.mark.parametrize(
    ("name", "how_many", "extras"), [("Stormtrooper", "", 4), ("Stormtrooper", 1, 1), ("Greel", "", 0), ("Greel", 3, 3)]
)
def test_fight_on_a_row_of_the_cast_follows_how_many(gm, table, name, how_many, extras):
    character = fighting.villain(table, name, cp=0, fp=0)
    gm.use(re.search(r'form="use" name="use" value="(cast:\d+)"', gm.get("cast"))[1], how_many=how_many)
    assert Combatant.objects.values_list("character", "size").get() == (character.pk, extras)


def test_add_keeps_a_ship_from_the_players_as_it_does_a_character(gm, table, signed_in):
    page = signed_in(table.gm).get(reverse("cast", args=[table.campaign.pk]), {"q": "TIE Fighter"}).text
    gm.use(re.search(r'value="([^"]+)">Add<span class="unseen">: TIE Fighter', page)[1])
    assert (ship := Ship.objects.get()).is_gms
    assert ship.get_absolute_url() in signed_in(table.gm).get(reverse("join_fight", args=[table.campaign.pk])).text


def test_a_flight_is_of_one_hidden_card_with_its_crews_codes(gm, table):
    gm.use("ship:starfighters-tie-fighter")
    gm.use("squad:starfighters-tie-fighter", how_many=3)
    gm.use("squad:starfighters-tie-fighter")
    tie = Ship.objects.get(is_gms=True)
    assert (tie.piloting, tie.gunnery) == (13, 12)
    assert list(Combatant.objects.values_list("ship", "size", "hidden")) == [(tie.pk, 3, True), (tie.pk, 4, True)]
    assert list(Ship.objects.visible_to(table.player).values_list("is_gms", flat=True)) == [False]


def test_a_ship_is_kept_as_the_gms_with_its_ion_cannons(gm):
    assert gm.use("mine:starfighters-y-wing") == "Y-wing has a card, which no player sees."
    assert [gun.name for gun in Ship.objects.get(is_gms=True).weapons.filter(ion=True)] == ["2 Light Ion Cannons"]


def test_a_force_user_and_a_capital_ship_join_an_encounter_alone_and_start_no_fight(gm, table):
    encounter = fights.prepare(table.campaign, "The bridge", by=table.gm)
    jedi = next(key for key, entry in stock().items() if entry.kind == "force user")
    for key in (jedi, "capital-ships-imperial-star-destroyer"):
        assert "joined The bridge" in gm.use(f"squad:{key}", encounter=encounter.pk)
    assert list(encounter.combatants.values_list("size", flat=True)) == [0, 0]
    assert fighting.roster(table).fight is None


def test_a_refused_fighter_leaves_no_card_behind(gm, table, monkeypatch):
    monkeypatch.setattr(fights, "MOST_COMBATANTS", 0)
    assert "The order has 0 places" in gm.use("squad:starfighters-tie-fighter")
    assert not Ship.objects.exists()


def test_a_purchase_is_paid_for_or_refused(gm, table):
    ana = table.character(credits=600)
    assert gm.use("buy:weapons-blaster-pistol", buyer=ana.pk) == "Ana paid 500 credits for Blaster Pistol."
    assert "has 100 of the 500" in gm.use("buy:weapons-blaster-pistol", buyer=ana.pk)
    gm.use("give:weapons-lightsaber", buyer=ana.pk)
    assert [weapon.name for weapon in ana.weapons.all()] == ["Blaster Pistol", "Lightsaber"]
    assert ana.balances()[Currency.CREDITS] == 100


@pytest.mark.parametrize(
    ("use", "told"),
    [
        ("ship:empire-stormtrooper", "can't be used in that way"),
        ("character:999", "no longer in the library"),
        ("buy:equipment-medpac", "Choose whom"),
        ("nonsense", "valid value"),
    ],
)
def test_a_use_that_makes_no_sense_is_refused(gm, use, told):
    assert told in gm.use(use)


@pytest.mark.parametrize(
    "uploads", [[(CRAFT, GUNS)], [(GUNS, CRAFT)], [(CRAFT,), (GUNS,), (GUNS, CRAFT)], [(CRAFT,), (GUNS, CRAFT)]]
)
def test_craft_get_their_weapons_from_a_second_table(gm, uploads):
    for files in uploads:
        gm.load(*files)
    gm.use(f"ship:{gm.entry('Dart').key}")
    ship = Ship.objects.get()
    assert (ship.hull, ship.shields, ship.maneuverability) == (10, 3, 6)
    assert ship.notes == "Era: old\nJammer: Arc: all"
    assert list(ship.weapons.values_list("name", "fire_control", "damage", "notes")) == [("Laser", 6, 15, "Arc: front")]


ROWS = [["Name", "Skill", "Damage", "Range", "Cost (credits)"], ["Zapper", "blaster", "4D+1", "3-5/9/20", "1,200"]]


@pytest.mark.parametrize(
    "file",
    [
        "\n".join("\t".join(row) for row in ROWS),
        "My guns\n" + "\r\n".join(";".join(row) for row in ROWS),
        "\n".join(";".join(row) for row in ROWS).encode("utf-16"),
        write_xlsx(ROWS, "Guns"),
        "```\n" + "\n".join(";".join(row) for row in ROWS) + "\n```",
        "\n".join(";".join(row) for row in ROWS).replace("1,200", "1200.0") + "\nTotal;;",
    ],
    ids=["tabs", "titled", "utf-16", "xlsx", "fenced", "summed"],
)
def test_a_table_reads_the_same_however_it_is_saved(gm, file):
    gm.load(file)
    zapper = gm.campaign.library.get()
    assert (zapper.kind, zapper.price, zapper.remarks) == ("weapon", 1200, [])
    assert zapper.summary == "4D+1 · blaster · 3-5/9/20 m"


def test_what_is_not_read_is_kept_in_the_notes_and_tagged(gm):
    report = gm.load("Name,Physical,Credits,Weight\nVest,thick,lots,2 kg\n,+1D,5,\n")
    vest = gm.entry("Vest")
    assert vest.written.notes == "Physical: thick\nCredits: lots\nWeight: 2 kg"
    assert vest.tags == ["armor", "to check"]
    assert "Not read as physical" in gm.get("library_entry", vest.key)
    assert "a.csv, row 3: It has no name." in report


def test_a_tables_secrets_stay_out_of_what_players_read(gm, table):
    ana = table.character()
    gm.load(
        "Name,Hull,GM notes,Era\nDart,3D,It is bugged.,old\n",
        "Craft,Weapon,Damage,Secret\nDart,Laser,5D,It jams.\n",
        "Name,Credits,Notes\nBox,3,Heavy. GM only: It ticks.\n",
    )
    gm.use(f"ship:{gm.entry('Dart').key}")
    gm.use(f"give:{gm.entry('Box').key}", buyer=ana.pk)
    ship = Ship.objects.get()
    assert (ship.notes, ship.weapons.get().notes, ana.items.get().notes) == ("Era: old", "", "Heavy.")
    assert ship.gm_notes == "GM notes: It is bugged.\n\nSecret: It jams."
    assert "It ticks." in gm.get("library_entry", gm.entry("Box").key)


def test_a_name_that_is_taken_is_passed_over_and_said(gm):
    gm.load(PIRATE)
    assert "The library has “Pirate” already." in gm.load(PIRATE.replace("3D", "2D"))
    assert gm.entry("Pirate").written.attributes["dexterity"] == 9


@pytest.mark.parametrize(
    ("file", "told"),
    [
        ("Name,Hull\n", "no rows"),
        ("Name,Control\nCalm,Easy\n", "Paste or drop it in"),
        (b"\x89PNG\r\n\x1a\n\0", "not text"),
    ],
)
def test_a_file_with_nothing_for_the_library_is_refused(gm, file, told):
    assert told in gm.load(file)
    assert not gm.campaign.library.exists()


def test_a_species_is_the_campaigns_once_allowed(gm, table):
    assert "row 3, “Bad”: Dexterity, lowest" in gm.load(f"{SPECIES}Bad,12D,lots\n")
    assert "Zib" not in rulebook(table.campaign).species
    gm.use(f"species:{gm.entry('Zib').key}")
    table.campaign.refresh_from_db()
    assert rulebook(table.campaign).species["Zib"].bonuses[0].to == "dodge"


def test_a_bonus_to_no_skill_is_refused(gm):
    gm.load(SPECIES.replace("dodge", "dogde"))
    assert "no skill called “dogde”" in gm.use(f"species:{gm.entry('Zib').key}")


def test_a_species_with_no_dice_in_an_attribute_gets_a_pip_and_a_remark(gm):
    gm.load(SPECIES.replace("12D,1D/4D", "10D,0D/10D"))
    assert gm.entry("Zib").written["dexterity"] == "0D+1/10D"
    assert gm.entry("Zib").remarks == ["Dexterity 0D is taken as 0D+1, the least that a species can have."]


def test_a_sheet_is_copied_to_the_library_and_made_again(gm, table):
    master = table.teacher(skills={"dodge": "5D"})
    gm.post("tag_character", master, tags="Jedi,  Old ,jedi")
    gm.post("copy_to_library", master)
    assert "already" in gm.post("copy_to_library", master)
    gm.use(f"character:{gm.entry('Master Oren').key}")
    twin = table.campaign.characters.get(name="Master Oren 2")
    assert twin.sheet().stats == master.sheet().stats
    assert twin.tags == ["jedi", "old"]


@pytest.mark.parametrize("kind", [Character.Kind.HOLOCRON, Character.Kind.TEXT])
def test_a_copy_of_a_teacher_that_is_not_alive_is_not_alive(gm, table, kind):
    cube = table.teacher(name="Cube", kind=kind, move=0, **dict.fromkeys(ATTRIBUTES, "0D"))
    gm.post("copy_to_library", cube)
    gm.use(f"character:{gm.entry('Cube').key}")
    twin = table.campaign.characters.get(name="Cube 2")
    assert not twin.is_living
    assert twin.sheet().stats == cube.sheet().stats


def test_an_entry_fights_with_its_own_numbers_beside_a_namesake_and_is_made_once(gm, table):
    gm.use("squad:empire-stormtrooper")
    gm.load(PIRATE.replace("Pirate", "Stormtrooper"))
    for _ in range(2):
        gm.use(f"squad:{gm.entry('Stormtrooper').key}")
    places = Combatant.objects.order_by("pk")
    assert [rating(place.character, "strength") for place in places] == ["2D", "3D", "3D"]
    assert table.campaign.characters.count() == 2


def test_a_craft_fights_with_its_own_numbers_beside_a_namesake_and_is_made_once(gm, table):
    fighting.ship(table, "Dart", gms=True)
    gm.load(CRAFT, GUNS)
    for _ in range(2):
        gm.use(f"squad:{gm.entry('Dart').key}")
    assert [place.ship.hull for place in Combatant.objects.all()] == [10, 10]
    assert table.campaign.ships.count() == 2


def test_a_copy_keeps_its_picks_and_its_blades_colour(gm, table):
    master = table.teacher(powers=[])
    picks = {Stat(Kind.PICKS, "Affect Mind"): 2}
    with table.campaign.locked():
        Entry.objects.record(master, Entry.Kind.CORRECTION, "Half learned", by=table.gm, values=picks)
    fighting.armed(master, "Lightsaber", colour="violet")
    gm.post("copy_to_library", master)
    gm.use(f"character:{gm.entry('Master Oren').key}")
    twin = table.campaign.characters.get(name="Master Oren 2")
    assert twin.sheet().all(Kind.PICKS) == {"Affect Mind": 2}
    assert twin.weapons.get().colour == "violet"


def test_an_entry_keeps_a_power_that_has_been_hidden_since(gm, table):
    gm.load(f"{PIRATE}Force Skills: Sense 3D\nForce Powers: Life Web (Rodian)\n")
    CampaignPowers(table.campaign).hide("Life Web", True, by=table.gm)
    gm.use(f"character:{gm.entry('Pirate').key}")
    assert table.campaign.characters.get().sheet().powers == ["Life Web"]


def test_an_entry_follows_a_power_that_is_renamed(gm, table):
    add_power(table, "Hsuh")
    gm.load(f"{PIRATE}Force Skills: Sense 3D\nForce Powers: hsuh\n")
    CampaignPowers(table.campaign).change("Hsuh", values(), by=table.gm, new_name="Stillness")
    gm.use(f"character:{gm.entry('Pirate').key}")
    assert table.campaign.characters.get().sheet().powers == ["Stillness"]


def test_a_pastes_own_skill_power_and_secret_come_along(gm, table):
    gm.load(
        f"{PIRATE}Control 2D\nForce Powers: Zapping Gaze\nGM notes: He is the duke.\n".replace("Blaster 4", "Yodel 4")
    )
    gm.use(f"character:{gm.entry('Pirate').key}")
    pirate = table.campaign.characters.get()
    assert pirate.sheet().powers == ["Zapping Gaze"]
    assert "yodel" in pirate.sheet().all("skill")
    assert "the duke" in pirate.profile.gm_notes


def test_a_tag_removes_its_entries_together(gm):
    gm.load(PIRATE, CRAFT, tags="Raid")
    gm.load(SPECIES)
    assert gm.post("remove_from_library", tag="raid") == "Removed 2 from the library."
    assert gm.post("remove_from_library", key="empire-stormtrooper") == "Removed 0 from the library."
    assert gm.post("remove_from_library", key=gm.entry("Zib").key) == "Removed 1 from the library."


def test_a_tag_box_that_was_left_open_keeps_a_tag_added_meanwhile(gm, table):
    master = table.teacher()
    box = form_with("tags", gm.client.get(reverse("cast", args=[table.campaign.pk])))
    master.set_tags(["hermits"], by=table.gm)
    gm.post("tag_character", master, **box | {"tags": "jedi"})
    assert fresh(master).tags == ["hermits"]


def test_tags_stay_out_of_a_characters_export(gm, table):
    ana = table.character()
    gm.post("tag_character", ana, tags="traitor")
    assert b"traitor" not in exported_character(ana, table.player)
    assert b"traitor" in exported(table.campaign, table.gm)


@pytest.mark.parametrize("written", [{}, {"ship": {"hull": "big"}}, {"gear": {"name": "a\0"}}, {"species": {}}])
def test_an_export_with_a_damaged_entry_is_refused(gm, table, written):
    gm.load(PIRATE)
    document = json.loads(exported(table.campaign, table.gm))
    document["library"][0]["written"] = written
    with pytest.raises(Unreadable, match="library"):
        read(json.dumps(document).encode())


def test_the_teachers_page_has_no_villain_until_one_is_picked(gm, table):
    table.teacher(table.character())
    villain = table.teacher(name="Darth Nobody")
    assert "Master Oren" in gm.get("teachers")
    assert "Darth Nobody" not in gm.get("teachers")
    assert "Darth Nobody" in gm.get("teachers", cast=villain.pk)
    assert "Darth Nobody" in gm.get("cast")


@pytest.mark.parametrize("route", ["cast", "teachers"])
def test_more_characters_take_no_more_queries(gm, table, route):
    def queries():
        table.teacher()
        gm.get(route)
        with CaptureQueriesContext(connection) as captured:
            gm.get(route)
        return len(captured)

    assert queries() == queries()
