"""Files as they come: old ones, new ones, re-saved ones and damaged ones."""

import json
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image

from campaigns.models import Campaign, User
from characters.audit import audit
from exchange.archive import VERSION, reading
from exchange.archive.reading import read, read_document
from exchange.formats.parsed import Unreadable, WrittenSkill
from exchange.importing.converting import characters_in
from tests.exchange.archive.files import FIXTURES, broken_pages, encoded, imported, play_on, todays
from tests.exchange.archive.scenes import content, exported


@pytest.fixture
def gm(db):
    return User.objects.create_user("gm")


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*/*.json")), ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_file_of_every_version_opens(gm, signed_in, path):
    game, kind = path.stem.split("-")
    campaign = imported(json.loads(path.read_bytes()), gm, kind=kind, game=game)
    if game == "d6":
        kira = campaign.characters.get(name="Kira Sunward")
        assert (kira.sheet().force("sense"), kira.balances()["credits"], str(kira.weapons.first())) == (
            10,
            4500,
            "Blaster Pistol",
        )
    else:
        assert campaign.characters.get(name="Bill").balances()["xp"] == 7
    assert broken_pages(campaign, signed_in(gm), [campaign.characters.earliest("pk")]) == []
    play_on(campaign, gm)
    assert audit().mismatches == []


@pytest.mark.parametrize("game", ["d6", "mettle"])
def test_what_is_written_has_not_changed_within_this_version(gm, game):
    file = todays(f"{game}-campaign")
    assert content(exported(imported(file, gm, kind="campaign", game=game), gm)) == content(encoded(file))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_that_an_editor_saved_again_reads_the_same(encoding):
    file = todays("d6-campaign")
    text = json.dumps(file, indent="\t", sort_keys=True, ensure_ascii=False).replace("\n", "\r\n")
    assert read(f"\r\n{text}\r\n".encode(encoding)) == read(encoded(file))


def test_a_newer_version_is_refused_with_what_to_do():
    with pytest.raises(Unreadable, match=r"A newer Jedi Tracker wrote this file.*Ask this site's host to upgrade"):
        read(encoded(todays("d6-campaign") | {"version": VERSION + 1, "holograms": []}))


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"\x89PNG\r\n", "not a file that Jedi Tracker exported"),
        (b'{"name": "Han"}', "not a file that Jedi Tracker exported"),
        (b'{"format": "jedi-tracker",\n "vers', "at line 2, column 6: it stops being JSON"),
        (b'{"format": "jedi-tracker", "x": ' + b"[" * 100_000, "it stops being JSON"),
        (b'{"format": "jedi-tracker", "version": "1"}', "should be a whole number"),
        (b'{"format": "jedi-tracker", "version": 1, "kind": []}', "at kind"),
    ],
    ids=range(6),
)
def test_what_is_no_export_is_told_so(data, words):
    with pytest.raises(Unreadable, match=words):
        read(data)


def test_the_limits_refuse_before_any_row_is_read(monkeypatch):
    with pytest.raises(Unreadable, match="20,001 rows of “characters”, and the limit is 20,000"):
        read(encoded(todays("d6-campaign") | {"characters": [None] * 20_001}))
    monkeypatch.setattr(reading, "MOST_MEGABYTES", 0)
    with pytest.raises(Unreadable, match="over the limit of 150 MB"):
        read(b"{}")


def picture(kind, side):
    Image.new("RGB", (side, side)).save(file := BytesIO(), kind)
    return b64encode(file.getvalue()).decode()


@pytest.mark.parametrize(
    ("table", "key", "value", "words"),
    [
        ("characters", "name", "Ki\0ra", "characters, row 1, name: a text can't hold a NUL"),
        ("characters", "name", "\ud83d", "it holds half of a Unicode character"),
        ("characters", "name", "K" * 101, "name: it should have at most 100 characters"),
        ("characters", "kind", "sith", "kind: it should be 'player', 'gm'"),
        ("characters", "owner", 1, "owner: this version of the format has no such field"),
        ("characters", "id", 9, "characters, row 2, id: each id should be higher"),
        ("entries", "day", True, "day: it should be a valid integer"),
        ("entries", "created_at", "2025-05-04 19:30", "created_at: it should be a time with its zone"),
        ("entries", "actor", 99, "entries, id 1, actor: “people” has no id 99"),
        ("entries", "changes", [["attribute", "luck", 0, 9]], "changes.0: no sheet has the attribute “luck”"),
        ("entries", "kind", "purchase", "Star Wars D6 has no such kind"),
        ("entries", "sequence", 2, "the next entry of its ledger is 1"),
        ("lines", "balance", -1, "balance: it should be greater than or equal to 0"),
        ("lines", "amount", 1, "Kira Sunward's ledger doesn't add up: entry 1 leaves"),
        ("lines", "currency", "fp", "lines, id 2: it breaks the rule “one line a currency”"),
        ("rolls", "plain", [7], "plain.0: it should be less than or equal to 6"),
        ("rolls", "bought", [[999, [3]]], "bought: “moves” has no id 999"),
        ("states", "condition", {"wound": 6}, "condition.wound"),
        ("notices", "about", "https://example.org", "about: it should be an object"),
        ("own_powers", "patch", {"summary": "No skill."}, "patch.rolls: a power uses at least one Force skill"),
        ("own_skills", "needs", "luck", "needs: “luck” should be a skill and a code"),
        ("openings", "numbers", {"own_powers": [["?", ["sense"], ""]]}, "a name needs a letter or a digit"),
        ("openings", "numbers", {"own_powers": [["Hush", ["sense"], ""]] * 2}, "openings, row 1, numbers: Hush"),
        ("drafts", "template", "Moof Milker", "the campaign has no such template"),
        ("portraits", "image", picture("PNG", 8), "image: it should be a still WebP"),
        ("portraits", "image", picture("WEBP", 641), "image: it should be a still WebP"),
        ("portraits", "image", picture("WEBP", 64)[:40], "image: it should be a still WebP"),
    ],
    ids=lambda value: value[:12].encode("ascii", "ignore").decode().strip("\0") if isinstance(value, str) else "",
)
def test_a_fault_is_refused_by_its_place_and_nothing_is_kept(gm, table, key, value, words):
    file = todays("d6-campaign")
    file[table][0][key] = value
    with pytest.raises(Unreadable) as refusal:
        imported(file, gm, kind="campaign", game="d6")
    assert words in str(refusal.value)
    assert (Campaign.objects.count(), User.objects.count()) == (0, 1)


def test_the_manuals_example_imports(gm):
    example = (FIXTURES.parents[3] / "docs/import-export.md").read_text().split("```json")[1].split("```")[0]
    campaign = imported(json.loads(example), gm, kind="campaign", game="d6")
    assert campaign.characters.get().sheet().force("control") == 12


def test_convert_is_given_each_character_as_it_stands_today():
    kira, *others = characters_in(read_document(todays("d6-campaign")))
    assert [other.name for other in others] == ["Master Ilse", "Pell", "Sent", "Wick"]
    assert (kira.force, kira.credits, others[-1].force) == (
        {"control": 12, "sense": 10, "alter": 9},
        4500,
        {"control": 9},
    )
    assert kira.skills == [
        WrittenSkill("blaster", 12, "dexterity", "hold-out"),
        WrittenSkill("podracing", 12, "mechanical"),
        WrittenSkill("pod design", 3, "technical", advanced=True),
    ]
    damage = {piece.name: piece.damage for piece in kira.gear}
    assert (damage["Blaster Pistol"], damage["Ember"], damage["Glow rod"]) == ("4D", "5D", "")
    assert kira.gear[1].difficulty == "Very Easy"
    assert [each.name for each in characters_in(read_document(todays("d6-character")))] == ["Kira Sunward"]
    with pytest.raises(Unreadable, match="other than Star Wars D6"):
        characters_in(read_document(todays("mettle-character")))
