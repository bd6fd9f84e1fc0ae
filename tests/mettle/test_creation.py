import re

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.models import Campaign, Invitation, Role
from campaigns.refusal import Code, Refusal
from characters.creation.copying import NOT_NEW, copy_character
from characters.models import Character, Currency, Entry
from d6.house_rules import HouseRules
from mettle.creation import create, send_again
from mettle.limits import budgets
from mettle.octoid import add_octoid
from mettle.sheet import Sheet, skill, spell, talent, trait
from tests.cast import fresh
from tests.mettle.cast import MELEE, SUBTERFUGE, TRAPS, ranks, sheet
from tests.pages import form_with
from tests.refusals import refused

TYPED = {"name": "Bill", "Strength": 7, "Dexterity": 11, "Intelligence": 8, "Mettle": 6}


@pytest.mark.parametrize(
    ("made", "reason"),
    [
        (sheet(scores=(7, 12, 8, 6)), "8 points for traits, and this uses 9. Take 1 back"),
        (sheet(scores=(6, 6, 6, 6)), "Spend 8 more"),
        (sheet(scores=(5, 15, 6, 6)), "Strength starts at 6"),
        (sheet(ranks={MELEE: 2, TRAPS: 2, spell("Glow"): 1}), "4 points for Talents, Skills and Spells.*1 back"),
        (sheet(ranks={MELEE: 3}), "Spend 1 more"),
        (sheet(ranks={talent("Cookery"): 4}), "not one of the five Talents"),
        (sheet(ranks={skill("Soup", "Cookery"): 4}), "nor a Skill that narrows one"),
        (sheet(ranks={TRAPS: 2, skill("traps", "Survival"): 2}), "two called “Traps”"),
    ],
)
def test_the_budgets_bind_the_partys_characters_whoever_makes_them(table, made, reason):
    for by in (table.player, table.gm):
        with pytest.raises(Refusal, match=reason):
            create(table.campaign, made, by=by)
    assert not Character.objects.exists()


def test_a_sheet_sent_back_is_changed_within_the_budgets_and_becomes_the_first_entry(table):
    bill = table.submitted()
    bill.opening.send_back(by=table.gm, reason="No thieves")
    with pytest.raises(Refusal, match="Take 1 back"):
        send_again(bill, sheet(ranks={MELEE: 4, TRAPS: 1}), by=table.player)
    send_again(bill, sheet(ranks={MELEE: 2, TRAPS: 1, spell("Glow"): 1}), by=table.player)
    bill.opening.accept(by=table.gm)
    assert ", ".join(map(str, bill.entries.get().changes)) == (
        "Strength 7, Dexterity 11, Intelligence 8, Mettle 6, Melee +2, Traps +1, Glow rank 1"
    )


def test_no_budget_binds_a_creature_but_the_cap_binds_the_gm(table):
    troll = create(table.campaign, sheet("Troll", {MELEE: 4}, (20, 4, 2, 9)), by=table.gm, kind="creature")
    assert Sheet.of(troll).traits["Strength"] == 20
    with pytest.raises(Refusal, match=r"Melee can't go past \+4"):
        table.correct(troll, {MELEE: 5})
    assert str(*table.correct(troll, {trait("Strength"): 18}).changes) == "Strength 20 → 18"


def test_the_octoid_is_the_gms_to_add_and_says_that_it_is_an_example(table, signed_in):
    with pytest.raises(PermissionDenied):
        add_octoid(table.campaign, by=table.player)
    url = add_octoid(table.campaign, by=table.gm).get_absolute_url()
    assert "These are an example" in signed_in(table.gm).get(url).text
    assert signed_in(table.player).get(url).status_code == 404


def test_the_form_reads_skills_and_spells_from_any_row(table, signed_in):
    rows = {"skill_9": "  Ropes:  knots ", "skill_9_narrows": "Survival", "skill_9_rank": 2, "spell_2": "Glów"}
    signed_in(table.player).post(reverse("new_character", args=[table.campaign.pk]), TYPED | rows | {"Melee": 1})
    held = ranks(Character.objects.get())
    assert [(ability.at(rank), ability.narrows) for ability, rank in held.items()] == [
        ("Melee +1", ""),
        ("Ropes: knots +2", "Survival"),
        ("Glów rank 1", ""),
    ]


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"skill_0": "Traps"}, "Choose the Talent that it narrows"),
        ({"spell_0": "Glow", "spell_1": "glow"}, "listed twice"),
        ({"Melee": 5}, "up to +4"),
        ({"Strength": "lots"}, "Enter a whole number"),
        ({"spell_0": "a\0b"}, "Null characters"),
    ],
)
def test_a_slip_on_the_form_is_named_and_what_was_typed_is_kept(table, signed_in, typed, error):
    response = signed_in(table.player).post(reverse("new_character", args=[table.campaign.pk]), TYPED | typed)
    assert response.status_code == 422
    assert error in response.text
    assert 'value="Bill"' in response.text


def test_a_correction_from_a_stale_page_does_not_reverse_what_was_learned(table, signed_in):
    bill = table.character(xp=1)
    sent = TYPED | {"Subterfuge": 3, "Melee": 2, "reason": "A slip", "version": bill.ledger_version()}
    table.approved(bill, SUBTERFUGE)
    gm, url = signed_in(table.gm), reverse("correct", args=[bill.pk])
    page = gm.post(url, sent).text
    assert "changed while this form was open" in page
    stamps = dict(re.findall(r'name="(version|seen)" value="(\d+)"', page))
    assert gm.post(url, sent | stamps).status_code == 302
    assert (ranks(bill)[SUBTERFUGE], bill.entries.last().reason) == (4, "A slip")


def test_a_character_is_copied_only_within_its_game(table):
    bill = table.character(xp=2)
    twin = fresh(copy_character(bill, table.campaign, name="Will", by=table.gm))
    assert (ranks(twin), twin.balances()) == (ranks(bill), bill.balances())
    with refused(Code.ANOTHER_GAME):
        copy_character(bill, Campaign.objects.start(by=table.gm, name="Far away"), name="Will", by=table.gm)


@pytest.mark.parametrize("subterfuge", [3, 4])
def test_a_copy_that_is_changed_while_it_waits_keeps_what_it_earned(table, subterfuge):
    bill = table.character(xp=2)
    table.correct(bill, {SUBTERFUGE: subterfuge})
    twin = copy_character(bill, table.campaign, by=table.player)
    send_again(twin, sheet("Will", ranks(bill)), by=table.player)
    assert fresh(twin.opening).broken_limits == [NOT_NEW]
    twin.opening.accept(by=table.gm)
    assert fresh(twin).balances()[Currency.XP] == 2


def test_the_ledger_takes_no_currency_of_another_game(table):
    bill = table.character()
    for write in (
        lambda: Entry.objects.adjust(bill, {Currency.CP: 1}, by=table.gm, reason="Why not"),
        lambda: table.downtime(3),
    ):
        with refused(Code.ANOTHER_GAME):
            write()


def test_a_gm_keeps_a_sheet_for_a_player_who_can_then_claim_it(table, signed_in):
    sent = TYPED | {"Melee": 4, "whose": "kept", "player_name": "Sam"}
    url = signed_in(table.gm).post(reverse("new_character", args=[table.campaign.pk]), sent).url
    bill = Character.objects.get()
    assert (bill.is_active, bill.owner, bill.player_name) == (True, None, "Sam")
    assert "This is my character" in signed_in(table.player).get(url).text


def test_a_lone_player_starts_a_game_of_mettle_and_waits_for_nobody(table, signed_in):
    client = signed_in(table.outsider)
    url = client.post(reverse("new_solo_campaign"), {"name": "Mine", "game": "mettle", "preset": "default"}).url
    assert "test Dexterity with Melee +4" in client.post(url, TYPED | {"Melee": 4}, follow=True).text
    assert "Powers" not in client.get("/").text


def test_lowering_one_trait_buys_nothing_for_another():
    assert budgets(sheet(scores=(2, 18, 6, 6)))[0].left == -4


@pytest.mark.parametrize("narrows", ["Melee", "Survival"])
def test_a_whole_talent_cannot_be_had_as_a_skill(table, narrows):
    with pytest.raises(Refusal, match="Melee is a Talent"):
        table.submitted(ranks={skill("melee", narrows): 4})


def test_octoids_can_be_told_apart(table):
    names = [add_octoid(table.campaign, by=table.gm).name for _ in range(3)]
    assert names == ["Octoid (example)", "Octoid 2 (example)", "Octoid 3 (example)"]


def test_a_gm_is_led_to_change_a_creatures_numbers_and_not_to_wait_for_xp(table, signed_in):
    octoid, gm = add_octoid(table.campaign, by=table.gm), signed_in(table.gm)
    its_sheet, spending = (gm.get(reverse(route, args=[octoid.pk])).text for route in ("sheet", "train"))
    assert "Spend XP" not in its_sheet
    assert all(reverse("correct", args=[octoid.pk]) in page for page in (its_sheet, spending))


def test_a_campaign_of_mettle_stores_none_of_d6s_rules(table):
    started = Campaign.objects.start(by=table.gm, name="Mine", game="mettle", rules=HouseRules(), solo=True)
    assert started.house_rules == {}


def test_an_invitation_offers_the_powers_only_if_its_game_has_them(table, client):
    for campaign, offered in [(table.campaign, False), (Campaign.objects.start(by=table.gm, name="Rim"), True)]:
        invitation = Invitation.objects.to_campaign(campaign, by=table.gm, role=Role.PLAYER)
        assert ("Powers" in client.get(invitation.get_absolute_url()).text) == offered


def test_a_correction_left_open_keeps_a_new_name_and_house_rules_keep_a_new_price(table, signed_in):
    gm, bill = signed_in(table.gm), table.character()
    for url, first, second in [
        (reverse("correct", args=[bill.pk]), {"name": "William"}, {"Melee": "2", "reason": "A slip"}),
        (reverse("house_rules", args=[table.campaign.pk]), {"xp_price": "7"}, {"automatic_approval": "on"}),
    ]:
        opened = form_with(name := next(iter(first)), gm.get(url))
        assert [gm.post(url, opened | edits).status_code for edits in (first, second)] == [302, 302]
        assert form_with(name, gm.get(url))[name] == [first[name]]


def test_a_sheet_that_waits_for_the_gm_keeps_a_change_made_while_its_form_was_open(table, signed_in):
    bill = create(table.campaign, sheet(), by=table.player)
    player, url = signed_in(table.player), reverse("edit_opening", args=[bill.pk])
    opened = form_with("name", player.get(url))
    assert [player.post(url, opened | edits).status_code for edits in ({"name": "William"}, {})] == [302, 302]
    assert fresh(bill).name == "William"
