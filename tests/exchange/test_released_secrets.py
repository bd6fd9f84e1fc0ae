"""Release 0.1.0 stored an import's secrets in the open. The notes and remarks here are as its readers wrote them."""

from importlib import import_module

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from characters.models import Character, Opening, PrivateNote
from exchange.models import ImportedItem
from play.models import Ship
from tests.exchange.archive.files import FIXTURES, encoded
from tests.exchange.archive.scenes import content, exported, moved
from tests.exchange.importing.test_pages import ORREN, Visit
from tests.exchange.importing.test_secrets import CRAFT, brought_in

# The card's notes and its weapon's; then what players read of each afterwards, and the GM's notes.
SHIPS = {
    "last": ("Shields: 2D\nGM\nnotes: Xyzzy.", "", "Shields: 2D", "", "GM notes: Xyzzy."),
    "several lines": (
        "Crew: 2\nSecret: A spy.\n\nXyzzy.",
        "",
        "Crew: 2",
        "",
        "Secret: A spy.\n\nXyzzy.",
    ),
    "heading": ("Crew: 2\n\nGM notes\nXyzzy.", "", "Crew: 2", "", "GM notes\nXyzzy."),
    "brackets": ("Capsule: Old (GM\nnote: Xyzzy).", "", "Capsule: Old.", "", "GM note: Xyzzy"),
    "first": (
        "notes: Xyzzy.\n\nNot read when it was brought in:\nGM",
        "",
        "",
        "",
        "GM notes: Xyzzy.\n\nNot read when it was brought in:\nGM",
    ),
    "after a weapon": ("notes: Xyzzy.", "Damage: 5D GM", "", "Damage: 5D GM", "GM notes: Xyzzy."),
    "on a weapon": ("Crew: 2", "Damage: 5D Secret: Xyzzy", "Crew: 2", "Damage: 5D", "Secret: Xyzzy"),
    "none": ("Notes: Its secret: speed.\n", "Arc: Front", "Notes: Its secret: speed.\n", "Arc: Front", ""),
}
SECRET = "Secret: Xyzzy is her father."
REMARKS = [f"Not read: “{SECRET}”", "Not read: “Owes 50. GM notes: Xyzzy”", "With no Move to go by, it is 10."]
OPEN_REMARKS = ["Not read: “Owes 50.…”", "With no Move to go by, it is 10."]


def migrate():
    apps = MigrationLoader(connection).project_state().apps
    with connection.schema_editor() as editor:
        import_module("exchange.migrations.0002_hide_imported_secrets").hide_secrets(apps, editor)


def assert_ship(ship, public, on_weapon, private):
    assert ship.notes == public
    assert ship.weapons.first().notes == on_weapon
    assert ship.gm_notes == private


@pytest.mark.parametrize("case", SHIPS.values(), ids=SHIPS)
def test_the_migration_moves_a_ships_secret_to_the_gms_notes(table, case):
    card = {"name": "Skipjack", "scale": "starfighter", "skill": "space transports", "hull": 12, "notes": case[0]}
    ship = Ship.objects.create(campaign=table.campaign, **card)
    ship.weapons.create(name="Laser", skill="starship gunnery", damage=15, notes=case[1])
    migrate()
    assert_ship(Ship.objects.get(), *case[2:])


@pytest.mark.parametrize("case", SHIPS.values(), ids=SHIPS)
def test_a_version_1_export_has_a_ships_secret_moved_to_the_gms_notes(table, case):
    file = content((FIXTURES / "version-1" / "d6-campaign.json").read_bytes())
    file["ships"][0]["notes"], file["ship_weapons"][0]["notes"] = case[:2]
    assert_ship(moved(encoded(file), table.outsider).ships.get(), *case[2:])


def test_a_later_export_keeps_a_ships_notes_as_they_were_typed(table):
    card = {"name": "Skipjack", "scale": "starfighter", "skill": "space transports", "hull": 12, "notes": SECRET}
    Ship.objects.create(campaign=table.campaign, **card)
    assert moved(exported(table.campaign, table.gm), table.outsider).ships.get().notes == SECRET


@pytest.fixture
def sent(table, signed_in):
    brought_in(table, signed_in(table.player), ORREN)
    Opening.objects.update(remarks=REMARKS)
    PrivateNote.objects.all().delete()
    return Character.objects.get()


def test_the_migration_moves_a_players_secret_from_the_remarks_to_their_notes(table, sent):
    migrate()
    assert Opening.objects.get().remarks == OPEN_REMARKS
    assert PrivateNote.objects.get(author=table.player).text == f"{SECRET}\n\nGM notes: Xyzzy"
    assert b"Xyzzy" not in exported(table.campaign, table.gm)


def test_a_secret_that_the_players_notes_have_already_is_not_added_again(table, sent):
    text = "Not read when it was brought in:\nSecret: Xyzzy\nis her father.\nOwes 50. GM notes: Xyzzy"
    PrivateNote.objects.create(character=sent, author=table.player, text=text)
    migrate()
    assert PrivateNote.objects.get().text == text


def test_an_accepted_sheets_secret_is_not_given_to_whoever_plays_it_now(table, sent):
    sent.opening.accept(by=table.gm)
    migrate()
    assert Opening.objects.get().remarks == OPEN_REMARKS
    assert not PrivateNote.objects.exists()


def test_a_version_1_export_has_secrets_taken_out_of_its_remarks(table):
    file = content((FIXTURES / "version-1" / "d6-campaign.json").read_bytes())
    file["openings"][0]["remarks"] = REMARKS
    campaign = moved(encoded(file), table.outsider)
    assert campaign.characters.order_by("pk").first().opening.remarks == OPEN_REMARKS


@pytest.mark.parametrize(
    ("text", "by", "written"),
    [(ORREN, "player", {"unread": [SECRET]}), (CRAFT, "gm", {"notes": "Shields: 2D\nGM\nnotes: Xyzzy."})],
    ids=["character", "ship"],
)
def test_an_import_that_was_unfinished_at_the_upgrade_keeps_its_secret(table, signed_in, text, by, written):
    visit = Visit(signed_in(getattr(table, by)), table.campaign)
    visit.paste(text)
    item = ImportedItem.objects.get()
    del item.written["secrets"]
    ImportedItem.objects.update(written=item.written | written)
    migrate()
    written = ImportedItem.objects.get().written
    assert "Xyzzy" in "".join(written.pop("secrets"))
    assert "Xyzzy" not in str(written)
