import re
from dataclasses import replace
from html import unescape

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.models import Campaign, Event
from campaigns.refusal import Code, Refusal
from characters.house_rules.rules import CampaignRules
from characters.training.models import Queue
from d6.house_rules import PRESETS, HouseRules
from d6.settings import SETTINGS
from d6.stats import Kind
from d6.training import Advance, Step
from tests.cast import cp, fresh, pip, power, rating, skill
from tests.refusals import refused


@pytest.fixture
def change(table):
    return lambda **values: CampaignRules(table.campaign).change(values, by=table.gm)


@pytest.fixture
def address(table):
    return reverse("house_rules", args=[table.campaign.pk])


def chronicle(table):
    return [event.text for event in table.campaign.events.filter(kind=Event.Kind.RULES_CHANGED).order_by("id")]


def effects(outcome):
    return [effect.text for effect in outcome.effects]


def as_sent(response):
    """What a browser would send from the page's forms, left as they are."""
    inputs = (dict(re.findall(r'([\w-]+)(?:="([^"]*)")?', tag)) for tag in re.findall(r"<input([^>]*)>", response.text))
    return {i["name"]: unescape(i.get("value", "")) for i in inputs if i.get("type") != "radio" or "checked" in i}


def test_each_change_is_in_the_chronicle_in_words_and_no_change_is_not(table, change):
    change(days_in_week=7)
    change(power_price=None, skill_budget=25, training_time=True)
    assert chronicle(table) == [
        "House rule changed. CP for a power with no raise: 5 CP → Not allowed.",
        "House rule changed. Skill dice: 7D → 8D+1.",
    ]


def test_only_a_gm_changes_a_rule(table):
    with pytest.raises(PermissionDenied):
        CampaignRules(table.campaign).change({"days_in_week": 5}, by=table.player)


@pytest.mark.parametrize(
    "bad",
    [
        *({"days_in_week": value} for value in (0, 31, None, True, "5", 5.0)),
        *({"training_time": 1}, {"pip_limit": "some"}, {"pip_limit": []}, {"skill_budget": -1}, {"lightsabers": True}),
    ],
    ids=str,
)
def test_one_bad_value_refuses_the_whole_change(table, change, bad):
    with pytest.raises(Refusal):
        change(power_price=9, **bad)
    assert (fresh(table.campaign).rules, chronicle(table)) == (HouseRules(), [])


def test_a_change_starts_from_the_rules_as_they_are_and_not_as_they_were_loaded(table, change):
    stale = Campaign.objects.get()
    change(days_in_week=5)
    CampaignRules(stale).change({"power_price": 9}, by=table.gm)
    assert fresh(table.campaign).rules == HouseRules(days_in_week=5, power_price=9)


def test_what_is_paid_for_keeps_its_price_and_its_days(table, ana, master, change):
    paid = table.approved(ana, pip("control"), master)
    lone = table.approved(ana, power("Concentration"), master)
    assert change(force_pip_multiplier=3, training_time=False, power_price=None).effects == []
    assert (fresh(paid).price, paid.state, fresh(lone).state) == ("3 CP, 3 days", "approved", "approved")
    table.downtime(4)
    assert (rating(ana, "control"), ana.sheet().powers, cp(ana)) == ("3D+2", ["Concentration"], 12)


def test_a_repriced_request_waits_for_its_player_even_under_automatic_approval(table, ana, master, change):
    asked = table.ask(ana, pip("control"), master)
    table.ask(table.character("Bo", by=table.other, cp=5), skill("blaster"))
    outcome = change(force_pip_multiplier=2, automatic_approval=True)
    repriced = "It was asked at 3 CP, 3 days, and now comes to 6 CP, 6 days. It must be asked again."
    assert effects(outcome) == [repriced, "It is approved and paid for."]
    assert repriced in table.news(table.player)[0]
    assert not any("house rule" in news for news in table.news(table.other))
    with refused(Code.STALE):
        asked.approve(by=table.gm)
    asked.ask_again(by=table.player)
    assert (asked.state, cp(ana)) == ("approved", 14)


@pytest.mark.parametrize("where", ["training_home", "inbox"])
def test_one_tap_agrees_to_every_new_price_that_the_page_showed(table, ana, master, change, signed_in, where):
    first, second, sense = (table.ask(ana, pip(name), master) for name in ("control", "control", "sense"))
    change(force_pip_multiplier=2)
    assert ["2 more steps" in news for news in table.news(table.player) if "house rule" in news] == [True]
    player, action = signed_in(table.player), reverse("agree_to_all", args=[ana.pk])
    shown = player.get(reverse(where, args=[ana.pk if where == "training_home" else table.campaign.pk]))
    assert action in shown.text
    gms_inbox = signed_in(table.gm).get(reverse("inbox", args=[table.campaign.pk])).text
    assert (action in gms_inbox, "Approve all" in gms_inbox) == (False, False)
    answer = player.post(action, as_sent(shown) | {str(sense.pk): "1 CP, 1 day"}, follow=True).text
    assert "Asked again for 2 steps." in answer
    assert "This now comes to 2 CP, 2 days, not 1 CP, 1 day." in answer
    assert [fresh(step).character_points for step in (first, second, sense)] == [6, 6, 1]


def test_a_request_that_a_rule_bars_goes_through_once_the_rule_is_put_back(table, ana, master, change):
    asked = table.ask(ana, power("Concentration"), master)
    assert "a power comes only with a pip" in effects(change(power_price=None))[0]
    with pytest.raises(Refusal, match="only with a pip"):
        asked.approve(by=table.gm)
    assert effects(change(power_price=5)) == ["It can now be approved as it was asked, at 5 CP, 1 day."]
    asked.approve(by=table.gm)
    assert cp(ana) == 15


def test_a_request_is_affected_through_the_one_that_it_builds_on(table, ana, master, change):
    table.ask(ana, power("Life Detection"), master)
    later = table.ask(ana, pip("sense", "Life Sense"), master)
    _, effect = change(power_price=None).effects
    assert (effect.training, "requires Life Detection" in effect.text) == (later, True)


def test_a_player_hears_when_a_step_brings_less(table, ana, master, change):
    table.ask(ana, pip("control", "Lightsaber Combat"), master)
    change(pick_per_skill=True)
    assert "It now brings one pick towards Lightsaber Combat." in table.news(table.player)[0]


def test_a_paid_step_brings_what_it_was_paid_for(table, change):
    ana = table.character(control="1D", sense="1D", cp=40)
    table.approved(ana, pip("control", "Lightsaber Combat"), table.teacher(ana))
    attribute = table.approved(ana, Step(Advance.ATTRIBUTE, "strength"))
    change(pick_per_skill=True, attribute_roll=False)
    table.downtime(500)
    assert (ana.sheet().powers, Queue(ana).awaits_roll(fresh(attribute))) == (["Lightsaber Combat"], True)


def test_lifting_the_one_pip_limit_lets_a_waiting_step_finish(table, ana, change):
    table.approved(ana, skill("blaster"))
    table.approved(ana, skill("blaster"))
    table.downtime(12)
    outcome = change(pip_limit="none")
    assert effects(outcome) == ["It no longer waits for the next adventure to end.", "It is finished."]
    assert rating(ana, "blaster") == "3D+2"


def test_switching_reups_powers_off_and_on_loses_nothing(table, change, signed_in):
    force = {"control": "2D", "sense": "2D", "alter": "2D"}
    ana = table.character(**force, powers=["Enhance Attribute", "Telekinesis", "Burst of Speed"], cp=20)
    master = table.teacher(ana, powers=["Force Jump", "Kinetic Combat"])
    table.approved(ana, power("Force Jump"), master)
    asked = table.ask(ana, power("Kinetic Combat"), master)
    change(reup_powers=False)
    table.downtime(2)
    assert {"Burst of Speed", "Force Jump"} < set(ana.sheet().powers)
    for route in ("sheet", "history", "past_sheet", "correct"):
        assert "Burst of Speed" in signed_in(table.gm).get(reverse(route, args=[ana.pk])).text
    change(reup_powers=True)
    asked.approve(by=table.gm)
    assert (ana.sheet().knows("Kinetic Combat"), ana.sheet().all(Kind.PICKS)) == (True, {})


def test_a_preset_replaces_every_rule(table, change):
    change(days_in_week=5)
    CampaignRules(table.campaign).apply_preset("reup", by=table.gm)
    assert fresh(table.campaign).rules == PRESETS["reup"].rules


def test_a_preset_leaves_a_lone_player_their_automatic_approval(table):
    solo = Campaign.objects.start(by=table.player, name="Mine", solo=True)
    CampaignRules(solo).apply_preset("reup", by=table.player)
    assert solo.rules == replace(PRESETS["reup"].rules, automatic_approval=True)


def test_a_player_reads_every_rule_with_those_that_differ_marked(table, change, signed_in, address):
    change(days_in_week=5)
    html = signed_in(table.player).get(address).text
    assert all(f'id="{name}"' in html for name in SETTINGS)
    assert (html.count(">house rule<"), "10 CP, 5 days" in html, "Save" in html) == (1, True, False)


def test_a_form_left_open_does_not_revert_a_co_gms_changes_even_after_a_mistake(table, change, signed_in, address):
    gm = signed_in(table.gm)
    form = as_sent(gm.get(address))
    theirs = {"training_time": False, "power_price": None, "untaught_power_multiplier": 2, "skill_budget": 0}
    change(**theirs)
    mistake = gm.post(address, form | {"days_in_week": "0", "pip_limit": "all", "most_on_one_skill": "3d"})
    assert (mistake.status_code, "from 1 to 30" in mistake.text) == (422, True)
    gm.post(address, as_sent(mistake) | {"days_in_week": "5"})
    assert fresh(table.campaign).rules == HouseRules(**theirs, days_in_week=5, pip_limit="all", most_on_one_skill=9)


def test_a_form_sent_back_untouched_changes_nothing(table, change, signed_in, address):
    change(power_price=0, skill_budget=0, most_on_one_skill=1, reup_powers=False)
    gm = signed_in(table.gm)
    form = as_sent(gm.get(address))
    CampaignRules(table.campaign).apply_preset("default", by=table.gm)
    assert "No rule was changed." in gm.post(address, form, follow=True).text


def test_a_preset_changes_only_what_the_gm_was_shown(table, change, signed_in):
    change(days_in_week=5)
    shown = {"preset": "reup", "rule": ["pick_per_skill", "pip_limit"]}
    signed_in(table.gm).post(reverse("apply_preset", args=[table.campaign.pk]), shown)
    assert fresh(table.campaign).rules == replace(PRESETS["reup"].rules, days_in_week=5)


def test_only_the_gm_sees_that_a_gm_characters_step_changed(table, signed_in, address):
    secret = table.teacher(name="Darth Secret", cp=20)
    table.ask(secret, skill("blaster"))
    table.ask(secret, skill("blaster"))
    table.downtime(6)
    gm = signed_in(table.gm)
    assert "Darth Secret" in gm.post(address, as_sent(gm.get(address)) | {"pip_limit": "none"}, follow=True).text
    for page in (address, reverse("chronicle", args=[table.campaign.pk])):
        assert "Darth Secret" not in signed_in(table.player).get(page).text
