from contextlib import suppress
from random import Random

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.models import Campaign
from campaigns.refusal import Code, Refusal
from characters.models import Apprenticeship, Currency, Entry
from characters.party.inbox import Inbox
from characters.undo import undoing
from mettle import learning
from mettle.limits import against_sheet
from mettle.models import HouseRules, Purchase
from mettle.sheet import Sheet, skill, spell
from tests.fuzz import FUZZ
from tests.mettle.cast import MELEE, SUBTERFUGE, SURVIVAL, TRAPS, ranks, xp
from tests.refusals import refused


def set_rules(table, xp_price=1, automatic_approval=False):
    HouseRules.objects.change(table.campaign, by=table.gm, xp_price=xp_price, automatic_approval=automatic_approval)


def test_a_talent_needs_no_teacher_and_is_paid_for_when_the_gm_approves(table):
    bill = table.character(xp=2)
    purchase = table.ask(bill, SURVIVAL)
    assert (xp(bill), Inbox(table.campaign.member(table.gm)).count()) == (2, 1)
    with pytest.raises(PermissionDenied):
        purchase.approve(by=table.player)
    purchase.approve(by=table.gm)
    assert (xp(bill), ranks(bill)[SURVIVAL]) == (1, 1)
    assert table.news(table.player)[0] == "Bill learned Survival +1, for 1 XP."
    with refused(Code.ALREADY_DONE):
        purchase.approve(by=table.gm)


def test_a_new_skill_needs_a_teacher_who_knows_it_and_its_next_step_does_not(table):
    bill = table.character(xp=3)
    for teacher, reason in [
        (None, "needs a willing teacher"),
        (table.teacher(bill, ranks={SUBTERFUGE: 4}), "doesn't know Traps"),
        (table.teacher(name="A stranger"), "^That is not one of Bill's teachers"),
    ]:
        with pytest.raises(Refusal, match=reason):
            table.ask(bill, TRAPS, teacher)
    table.approved(bill, TRAPS, table.teacher(bill, ranks={TRAPS: 1}))
    table.approved(bill, TRAPS)
    assert ranks(bill) == {MELEE: 1, SUBTERFUGE: 3, TRAPS: 2}


def test_a_players_character_teaches_only_while_its_player_is_willing(table):
    bill, ted = table.character(xp=1), table.character("Ted", {TRAPS: 4}, by=table.other)
    bond = Apprenticeship.objects.arrange(teacher=ted, student=bill, by=table.gm)
    with refused(Code.UNKNOWN_NAME):
        table.ask(bill, TRAPS, ted)
    bond.consent(by=table.other)
    purchase = table.ask(bill, TRAPS, ted)
    bond.end(by=table.other)
    with pytest.raises(Refusal, match="Ted no longer teaches Bill"):
        purchase.approve(by=table.gm)


def test_the_cap_counts_what_is_asked_for_and_what_was_corrected_meanwhile(table):
    bill = table.character(xp=5)
    purchase = table.ask(bill, SUBTERFUGE)
    with pytest.raises(Refusal, match=r"can't go past \+4"):
        table.ask(bill, SUBTERFUGE)
    table.correct(bill, {SUBTERFUGE: 4})
    with pytest.raises(Refusal, match=r"Bill has \+4"):
        purchase.approve(by=table.gm)


def test_a_spell_is_self_taught_and_goes_past_four(table):
    bill = table.character(ranks={spell("Glow"): 4}, xp=2)
    table.approved(bill, spell("Glow"))
    assert ranks(bill) == {spell("Glow"): 5}
    with pytest.raises(Refusal, match="two called"):
        table.ask(bill, spell("GLOW"))


def test_xp_that_is_promised_cannot_be_asked_for_twice(table):
    bill = table.character(xp=1)
    table.ask(bill, MELEE)
    with refused(Code.NOT_ENOUGH_POINTS, "has 0 beyond what is asked for"):
        table.ask(bill, SURVIVAL)


def test_a_request_keeps_its_price_and_a_stale_page_is_told_the_new_one(table):
    bill = table.character(xp=9)
    early = table.ask(bill, MELEE)
    set_rules(table, xp_price=5)
    with refused(Code.STALE, "for 5 XP"):
        table.ask(bill, SURVIVAL, price=1)
    table.approved(bill, SURVIVAL)
    early.approve(by=table.gm)
    assert xp(bill) == 3
    assert str(table.campaign.events.first()) == "House rule changed. Price of a step: 1 XP → 5 XP."


def test_a_gms_own_request_and_an_automatic_one_wait_for_nobody(table):
    bill = table.character(xp=2)
    assert learning.ask(bill, MELEE, by=table.gm).entry
    set_rules(table, automatic_approval=True)
    assert table.ask(bill, MELEE).entry


def test_declining_a_step_drops_those_built_on_it(table):
    bill = table.character(xp=3)
    first, _, other = (table.ask(bill, ability) for ability in (MELEE, MELEE, SURVIVAL))
    first.decline(by=table.gm, reason="Not yet")
    assert list(Purchase.objects.all()) == [other]
    assert table.news(table.player)[0] == "Declined: Melee +2, and then Melee +3. Not yet"


def test_approving_all_takes_only_what_was_shown(table, signed_in):
    bill = table.character(xp=3)
    *shown, late = (table.ask(bill, ability) for ability in (MELEE, MELEE, SURVIVAL))
    sent = {"purchases": " ".join(str(purchase.pk) for purchase in shown)}
    signed_in(table.gm).post(reverse("approve", args=[table.campaign.pk]), sent)
    assert (ranks(bill)[MELEE], list(Purchase.objects.waiting())) == (3, [late])


def test_undoing_a_step_takes_the_later_ones_of_that_talent_and_no_other(table):
    bill = table.character(xp=3)
    first, *_ = (table.approved(bill, ability) for ability in (MELEE, SURVIVAL, MELEE))
    undoing.undo(first.entry, by=table.gm)
    assert (xp(bill), ranks(bill)) == (2, {MELEE: 1, SUBTERFUGE: 3, SURVIVAL: 1})


@pytest.mark.parametrize("how", ["undone", "corrected"])
def test_the_requests_that_built_on_a_lost_step_go_with_it(table, how):
    bill = table.character(xp=4)
    first = table.approved(bill, MELEE)
    *_, other = (table.ask(bill, ability) for ability in (MELEE, MELEE, SURVIVAL))
    undoing.preview(first.entry, by=table.gm)
    assert bill.purchases.waiting().count() == 3
    if how == "undone":
        undoing.undo(first.entry, by=table.gm)
    else:
        table.correct(bill, {MELEE: 1})
    assert list(bill.purchases.waiting()) == [other]
    assert table.ask(bill, MELEE).rank == 2


def test_undoing_an_award_undoes_what_it_bought_and_what_was_taught_from_that(table):
    bill, ted = table.character(), table.character("Ted", by=table.other, xp=2)
    award = table.award({bill: 1}).entries.get()
    table.approved(bill, TRAPS, table.teacher(bill))
    Apprenticeship.objects.arrange(teacher=bill, student=ted, by=table.gm).consent(by=table.player)
    table.approved(ted, TRAPS, bill)
    table.approved(ted, TRAPS)
    assert [str(entry) for entry in undoing.undo(award, by=table.gm)] == [
        "Awarded 1 XP",
        "Learned Traps +1 from Old Marta",
        "Learned Traps +1 from Bill",
        "Learned Traps +2",
    ]
    assert (xp(bill), xp(ted), TRAPS in ranks(bill) | ranks(ted)) == (0, 2, False)


def test_undoing_a_teachers_later_step_leaves_what_they_taught(table):
    bill = table.character(xp=1)
    marta = table.teacher(bill)
    raised = table.correct(marta, {TRAPS: 3})
    table.approved(bill, TRAPS, marta)
    assert undoing.undo(raised, by=table.gm) == [raised]


def test_an_undo_never_leaves_a_talent_past_the_cap_or_a_skill_on_the_sheet_twice(table):
    snares = skill("Traps", "Survival")
    bill = table.character(ranks={SUBTERFUGE: 3, snares: 1}, xp=4)
    table.approved(bill, SUBTERFUGE)
    lowered = table.correct(bill, {SUBTERFUGE: 3, snares: 0})
    table.approved(bill, SUBTERFUGE)
    table.approved(bill, TRAPS, table.teacher(bill))
    undoing.undo(lowered, by=table.gm)
    assert (ranks(bill), xp(bill)) == ({SUBTERFUGE: 4, snares: 1}, 3)


@pytest.mark.parametrize("seed", range(FUZZ))
def test_any_run_keeps_the_limits_and_the_books(table, seed):
    pick = Random(seed).choice
    party = [table.character(xp=2), table.character("Ted", by=table.other, xp=2)]
    marta = table.teacher(*party)

    def undo():
        undoing.undo(pick(Entry.objects.standing()), by=table.gm)

    def buy():
        table.approved(pick(party), pick([SUBTERFUGE, TRAPS, TRAPS]), marta)

    moves = [
        *(buy, buy, buy, undo, undo),
        lambda: table.award({pick(party): 2}),
        lambda: Entry.objects.adjust(pick(party), {Currency.XP: -1}, by=table.gm, reason="A fine"),
        lambda: table.correct(pick([*party, marta]), {pick([SUBTERFUGE, TRAPS]): pick(range(5))}),
    ]
    for _ in range(40):
        with suppress(Refusal):
            pick(moves)()
        assert not [fault for character in party for fault in against_sheet(Sheet.of(character))]
    assert Entry.objects.exclude(undoes=None).exists()
    assert Purchase.objects.exclude(entry=None).exists()


def test_a_campaign_can_be_deleted_with_all_that_was_learned_in_it(table):
    bill = table.character(xp=1)
    table.approved(bill, TRAPS, table.teacher(bill))
    table.campaign.erase(by=table.gm)
    assert not Campaign.objects.exists()


def test_an_adventure_ends_with_an_award_of_xp_and_no_days_to_train_in(table, signed_in):
    bill = table.character()
    table.calendar.start_adventure(by=table.gm)
    sent = {"everyone": 2, "took": 3, "downtime": 9}
    signed_in(table.gm).post(reverse("end_adventure", args=[table.campaign.pk]), sent)
    assert [(str(event), event.day) for event in table.campaign.events.all()[:1]] == [("Awarded Bill 2 XP.", 4)]
    assert bill.entries.last().amounts == {Currency.XP: 2}


def test_the_pages_ask_for_a_new_spell_decline_it_and_say_when_it_is_gone(table, signed_in):
    bill, player = table.character(xp=1), signed_in(table.player)
    player.post(reverse("train", args=[bill.pk]), {"ability": " Cold  fire ", "new_spell": ""})
    sent = {"purchase": Purchase.objects.get().pk, "reason": "No magic"}
    signed_in(table.gm).post(reverse("decline_purchase", args=[bill.pk]), sent)
    assert table.news(table.player)[0] == "Declined: Cold fire rank 1. No magic"
    assert "no longer waiting" in player.post(reverse("withdraw_purchase", args=[bill.pk]), sent, follow=True).text


@pytest.mark.parametrize("typed", ["Glow", " glow "])
def test_a_known_spell_is_not_taken_for_a_new_one(table, typed):
    bill = table.character(ranks={spell("Glow"): 4}, xp=1)
    with refused(Code.ALREADY_DONE):
        table.ask(bill, spell(typed), rank=1)


@pytest.mark.parametrize("route", ["sheet", "train"])
@pytest.mark.parametrize("why", ["Old Marta no longer teaches Bill.", "This takes 1 XP, and Bill has 0."])
def test_a_player_is_told_once_why_a_request_is_held_up(table, signed_in, route, why):
    bill = table.character(xp=2)
    marta = table.teacher(bill)
    table.ask(bill, TRAPS, marta)
    table.ask(bill, TRAPS)
    player, url = signed_in(table.player), reverse(route, args=[bill.pk])
    assert "held up" not in player.get(url).text
    if "Marta" in why:
        marta.retire(by=table.gm)
    else:
        Entry.objects.adjust(bill, {Currency.XP: -2}, by=table.gm, reason="A slip")
    text = player.get(url).text
    assert (text.count("held up"), text.count(why)) == (1, 1)
