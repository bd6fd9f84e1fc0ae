"""A copy neither loses nor escapes what the GM has yet to settle."""

import pytest
from django.urls import reverse

from campaigns.models import Campaign, Role
from campaigns.refusal import Code, Refusal
from characters.creation.copying import copy_character
from characters.creation.numbers import Numbers
from characters.house_rules.tables import CampaignTables
from characters.models import Currency, Opening
from characters.rules.rulebook import rulebook
from d6.dark_side import Deed, Lure
from d6.stats import Kind, Stat
from play.moves import rolling
from tests.cast import fresh, stats
from tests.characters.own_powers import add_power
from tests.pages import form_with
from tests.play.playing import JEDI, use
from tests.refusals import refused


@pytest.mark.parametrize(("deed", "points"), [(Deed.HEROIC, (2, 0)), (Deed.EVIL, (1, 1))])
def test_a_copy_waits_for_a_spent_force_point_to_be_settled(table, deed, points):
    ana, bo = table.character(fp=2), table.character("Bo", fp=2)
    table.calendar.start_adventure(by=table.gm)
    spent = rolling.spend_force_point(ana, by=table.player).entry
    with refused(Code.UNSETTLED, "Force Point that is not settled"):
        copy_character(ana, table.campaign, by=table.player)
    copy_character(bo, table.campaign, by=table.player)

    table.calendar.end_adventure(by=table.gm, deeds={spent: deed})
    held = copy_character(ana, table.campaign, by=table.gm).balances()
    assert (held[Currency.FP], held[Currency.DSP]) == points


def test_the_gms_character_is_copied_since_its_force_points_are_never_settled(table):
    master = table.teacher(fp=2)
    rolling.spend_force_point(master, by=table.gm)
    assert copy_character(master, table.campaign, by=table.gm).balances()[Currency.FP] == 1


@pytest.mark.parametrize(("yes", "points"), [(True, 2), (False, 1)])
def test_a_copy_waits_for_the_gm_to_judge_a_dark_side_point(table, yes, points):
    ana, bo = table.character(powers=["Resist Stun"], dsp=1, **JEDI), table.character("Bo")
    use(ana, "Resist Stun", lure=Lure.ACCEPTED)
    with pytest.raises(Refusal, match="Dark Side Point that the GM has yet to judge"):
        copy_character(ana, table.campaign, by=table.player)
    copy_character(bo, table.campaign, by=table.player)

    ana.questions.get().answer(yes, by=table.gm)
    for fall in ana.questions.open():
        fall.roll_to_fall(by=table.player, face=6)
    assert copy_character(ana, table.campaign, by=table.gm).balances()[Currency.DSP] == points


def test_the_form_says_what_the_copy_would_be_called(table, signed_in):
    ana = table.character("Ana <b>")
    page = signed_in(table.player).get(reverse("manage", args=[ana.pk])).text
    assert "Left blank, it is Ana &lt;b&gt; 2 here." in page


@pytest.fixture
def core(table):
    campaign = Campaign.objects.start(by=table.gm, name="Core")
    campaign.members.create(user=table.player, role=Role.PLAYER)
    return campaign


@pytest.mark.parametrize("sent_again", [False, True])
def test_a_copy_brings_the_own_powers_and_skills_that_it_rests_on(table, core, signed_in, sent_again):
    own = CampaignTables(table.campaign)
    own.save_skill("ward", "force", by=table.gm)
    own.save_skill("herbs", "knowledge", by=table.gm)
    own.save_skill("triage", "technical", advanced=True, needs="herbs 4D or first aid 4D", by=table.gm)
    add_power(table, "Quench", rolls={"ward": {"base": "Easy"}})
    held = stats(powers=["Quench"]) | {Stat(Kind.FORCE, "ward"): 6, Stat(Kind.ADVANCED, "triage"): 3}
    ana = Opening.objects.enter(table.campaign, Numbers(held, {Currency.OWED: 3}), {"name": "Ana"}, by=table.player)
    ana.opening.accept(by=table.gm)

    copy = copy_character(ana, core, by=table.player)
    if sent_again:
        player, url = signed_in(table.player), reverse("edit_opening", args=[copy.pk])
        assert player.post(url, form_with("name", player.get(url))).status_code == 302
    copy.opening.accept(by=table.gm)
    ours, theirs = rulebook(fresh(table.campaign)), rulebook(fresh(core))
    assert copy.sheet().stats == held
    assert copy.balances()[Currency.OWED] == 3
    assert theirs.skills == ours.skills
    assert theirs.powers["Quench"].skills == ("ward",)


def test_a_copy_is_refused_where_one_of_its_skills_is_of_another_kind(table, core):
    CampaignTables(core).save_skill("con", "perception", advanced=True, by=table.gm)
    with refused(Code.UNKNOWN_NAME):
        copy_character(table.character(skills={"con": "5D"}), core, by=table.gm)
