import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.models import Campaign
from campaigns.refusal import Code
from mettle.models import Roll
from mettle.models.roll import Attempt
from mettle.octoid import add_octoid
from mettle.sheet import spell
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded
from tests.mettle.cast import MELEE, SUBTERFUGE, TRAPS
from tests.refusals import refused


def test_a_test_is_logged_with_its_working_and_announced(table, monkeypatch):
    bill, announced = table.character(), []
    monkeypatch.setattr(Campaign, "announce", lambda _, text: announced.append(text))
    for die in (3, 4):
        Roll.objects.test(Attempt(bill, "Dexterity", SUBTERFUGE), by=table.player, dice=Loaded(die))
    assert announced == [
        "Bill tests Dexterity with Subterfuge +3: 3 × 4 = 12 against 14, and passes",
        "Bill tests Dexterity with Subterfuge +3: 4 × 4 = 16 against 14, and fails",
    ]


@pytest.mark.parametrize("attempt", [("Luck",), ("Dexterity", TRAPS), ("Mettle", spell("Glow"))])
def test_only_a_trait_and_a_known_talent_or_skill_can_be_rolled(table, attempt):
    with refused(Code.UNKNOWN_NAME):
        Roll.objects.test(Attempt(table.character(ranks={spell("Glow"): 4}), *attempt), by=table.player)


@pytest.mark.parametrize(
    ("trait", "faces", "told"),
    [
        ("Strength", (4, 2), "Bill wins a contest with Ted, 16 to 12"),
        ("Intelligence", (3, 4), "Bill loses a contest with Ted, 15 to 16"),
        ("Dexterity", (2, 4), "Bill loses a contest with Ted, 16 to 16, on the higher die"),
        ("Strength", (5, 5, 2, 2, 6, 1), "Bill wins a contest with Ted, 20 to 10"),
    ],
)
def test_a_tie_goes_to_the_higher_die_or_is_rolled_again(table, trait, faces, told):
    bill, ted = table.character(), table.character("Ted", by=table.other)
    sides = Attempt(bill, trait, MELEE), Attempt(ted, "Intelligence")
    roll = Roll.objects.get(pk=Roll.objects.contest(*sides, by=table.player, dice=Loaded(*faces)).pk)
    assert (str(roll), roll.throws[0].dice) == (told, faces[::2])


def test_a_player_contends_only_with_their_own_character_against_the_party_and_in_the_open(table):
    bill, ted = (Attempt(table.character(by=by), "Strength") for by in (table.player, table.other))
    for rival in (bill, Attempt(add_octoid(table.campaign, by=table.gm), "Strength")):
        with refused(Code.INVALID):
            Roll.objects.contest(bill, rival, by=table.player)
    with pytest.raises(PermissionDenied):
        Roll.objects.contest(ted, bill, by=table.player)
    with pytest.raises(PermissionDenied):
        Roll.objects.contest(bill, ted, by=table.player, secret=True)
    assert not Roll.objects.exists()


def test_a_secret_roll_reaches_no_page_of_a_players_and_stirs_none(table, signed_in):
    bill, octoid = table.character(), add_octoid(table.campaign, by=table.gm)
    revision = fresh(table.campaign).revision
    roll = Roll.objects.contest(Attempt(octoid, "Strength"), Attempt(bill, "Strength"), by=table.gm, secret=True)
    assert fresh(table.campaign).revision == revision
    pages = [bill.get_absolute_url(), *(reverse(name, args=[table.campaign.pk]) for name in ("screen", "roll_log"))]
    for user in (table.player, table.gm):
        client = signed_in(user)
        for url in pages:
            assert ("Octoid" in client.get(url, {"roll": roll.pk}).text) == (user == table.gm)


def test_a_contest_with_a_skill_that_has_since_gone_is_not_rolled_without_it(table, signed_in):
    bill, ted = table.character(), table.character("Ted", by=table.other)
    sent = {"first": bill.pk, "second": ted.pk, "first_trait": "Mettle", "second_trait": "Mettle"}
    url = reverse("contest", args=[table.campaign.pk])
    assert "Choose again" in signed_in(table.player).post(url, sent | {"first_ability": TRAPS.key}).text
    assert not Roll.objects.exists()


@pytest.mark.parametrize(("faces", "winner"), [((6, 1), "Bill"), ((1, 6), "Ted")])
def test_a_contest_in_brief_names_its_winner(table, faces, winner):
    sides = Attempt(table.character(), "Strength"), Attempt(table.character("Ted", by=table.other), "Strength")
    assert Roll.objects.contest(*sides, by=table.player, dice=Loaded(*faces)).in_brief == f"won by {winner}"


def test_a_roll_reaches_the_pages_and_leaves_what_is_cached(table):
    bill = table.character()
    campaign = fresh(table.campaign)
    cached, revision = campaign.cache_revision, campaign.revision
    Roll.objects.test(Attempt(bill, "Strength"), by=table.player)
    assert (fresh(campaign).cache_revision, campaign.revision) == (cached, revision + 1)
