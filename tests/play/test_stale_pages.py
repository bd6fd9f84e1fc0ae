"""A form acts on the adventure, the fight or the round that its page showed, or not at all."""

import re
from html import unescape

import pytest
from django.urls import reverse

from characters.models import Currency, Entry
from characters.undo import undoing
from d6.condition import Condition
from d6.dark_side import Deed
from d6.wounds import Wound
from play import fights, initiative
from play.models import Combatant, Fight, Question
from play.moves import rolling, rounds, wounds
from tests.cast import cp, fresh
from tests.play.playing import condition, points


def form_on(response, action=None):
    """The hidden fields of the form with this action, or with none."""
    for opening, body in re.findall(r"(<form[^>]*method=\"post\"[^>]*>)(.*?)</form>", response.text, re.S):
        if (f' action="{action}"' in opening) if action else (" action=" not in opening):
            return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', body))
    raise AssertionError(f"No form for {action}")


def button_on(response, route, subject):
    return unescape(re.search(rf'formaction="({reverse(route, args=[subject.pk])}(\?[^"]*)?)"', response.text)[1])


@pytest.fixture
def gm(table, signed_in):
    return signed_in(table.gm)


@pytest.mark.parametrize("meanwhile", ["next", "reopened", "called off"])
def test_an_ending_opened_for_one_adventure_ends_no_other(table, gm, meanwhile):
    ana, url, calendar = table.character(), reverse("end_adventure", args=[table.campaign.pk]), table.calendar
    first = calendar.start_adventure(by=table.gm, title="Hoth")
    typed = {"everyone": 7, "summary": "They got away."}
    stale = form_on(gm.get(url))
    if meanwhile == "called off":
        calendar.call_off(first, by=table.gm)
    else:
        calendar.end_adventure(by=table.gm)
    calendar.reopen(first, by=table.gm) if meanwhile == "reopened" else calendar.start_adventure(by=table.gm)

    refused = gm.post(url, stale | typed)
    assert "Since you opened this page: Adventure 1: Hoth" in refused.text
    assert "They got away." in refused.text
    assert ('name="everyone" value="7"' in refused.text) == (meanwhile == "reopened")
    assert table.campaign.running_adventure()
    assert cp(ana) == 0
    gm.post(url, form_on(refused) | typed)
    assert cp(ana) == 7


@pytest.mark.parametrize(
    ("route", "typed"),
    [
        ("start_adventure", {"title": "Typed"}),
        ("award", {"everyone": 3, "reason": "Typed"}),
        ("downtime", {"downtime": 3, "reason": "Typed"}),
    ],
)
def test_the_calendars_other_forms_name_what_happened_meanwhile(table, gm, route, typed):
    table.character()
    url = reverse(route, args=[table.campaign.pk])
    stale = form_on(gm.get(url))
    downtime = table.downtime(5)
    refused = gm.post(url, stale | typed)
    assert "5 days of downtime." in refused.text
    assert 'value="Typed"' in refused.text
    assert table.campaign.events.first() == downtime
    assert gm.post(url, form_on(refused) | typed).status_code == 302


def test_a_correction_of_an_adventure_that_was_called_off_keeps_its_words(table, gm):
    adventure = table.calendar.start_adventure(by=table.gm)
    url = reverse("correct_adventure", args=[table.campaign.pk, adventure.pk])
    stale = form_on(gm.get(url))
    table.calendar.call_off(adventure, by=table.gm)
    refused = gm.post(url, stale | {"summary": "They got away."})
    assert "was called off" in refused.text
    assert "They got away." in refused.text


def test_reopening_takes_back_only_the_ending_that_was_shown(table, gm):
    table.adventure()
    adventure = table.campaign.latest_adventure()
    ids = [table.campaign.pk, adventure.pk]
    url = reverse("reopen_adventure", args=ids)
    stale = form_on(gm.get(reverse("correct_adventure", args=ids)), url)
    table.calendar.reopen(adventure, by=table.gm)
    table.calendar.end_adventure(by=table.gm, took=9)
    gm.post(url, stale)
    assert not fresh(adventure).is_running


@pytest.mark.parametrize("route", ["end_round", "end_fight", "clear_initiative", "roll_for_the_rest", "join_fight"])
def test_a_button_of_one_fight_leaves_the_next_alone(table, gm, route):
    table.character()
    fights.start(table.campaign, by=table.gm)
    screen = reverse("screen", args=[table.campaign.pk])

    def press():
        if route == "join_fight":
            url = reverse(route, args=[table.campaign.pk])
            return url, form_on(gm.get(url)) | {"name": "Troopers"}
        return button_on(gm.get(screen), route, table.campaign), {}

    stale = press()
    fights.end(table.campaign, by=table.gm)
    fights.start(table.campaign, by=table.gm)
    revision = fresh(table.campaign).gm_revision
    refused = gm.post(*stale, headers={"Referer": screen}, follow=True)
    assert "That fight is over" in refused.text
    assert fresh(table.campaign).gm_revision == revision
    gm.post(*press())
    assert [*Fight.objects.values_list("round", flat=True)] == {"end_round": [2], "end_fight": []}.get(route, [1])


def test_a_tap_of_one_round_costs_nothing_of_the_next(table, signed_in):
    ana, player = table.character(), signed_in(table.player)
    fights.start(table.campaign, by=table.gm)
    initiative.take(Combatant.objects.get(), by=table.gm, total=9)
    sheet = player.get(ana.get_absolute_url())
    fights.end_round(table.campaign, 1, by=table.gm)
    for route, subject in (("declare_actions", ana), ("pass_turn", table.campaign)):
        refused = player.post(button_on(sheet, route, subject), {"actions": 2}, headers={"HX-Request": "true"})
        assert "is over" in refused.text
    assert condition(ana) == Condition(round=2)


def test_a_remedy_is_for_the_injury_that_was_shown(table, gm):
    ana = table.character()
    wounds.set_wound(ana, Wound.WOUNDED, by=table.gm)
    address = reverse("wounds", args=[ana.pk])
    page = gm.get(address)
    wounds.set_wound(ana, Wound.INCAPACITATED, by=table.gm)
    for route, typed in (("set_wound", {"wound": 0}), ("be_treated", {"remedy": "medpac", "roll": 99})):
        url = reverse(route, args=[ana.pk])
        refused = gm.post(url, form_on(page, url) | typed, headers={"Referer": address}, follow=True)
        assert "Ana is incapacitated now" in refused.text
    assert "You entered 99." in refused.text
    assert condition(ana).wound is Wound.INCAPACITATED


def test_a_question_is_answered_as_it_was_shown(table, gm):
    ana = table.character(dsp=3)
    gained = Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger.")
    question = Question.objects.get()
    url = reverse("answer_question", args=[question.pk])
    stale = form_on(gm.get(ana.get_absolute_url()), url)
    question.roll_to_fall(by=table.player, face=1)
    assert "The die has been rolled" in gm.post(url, stale, headers={"HX-Request": "true"}).text
    undoing.undo(gained, by=table.gm)
    assert "has been taken back" in gm.post(url, stale, headers={"HX-Request": "true"}).text


def test_i_got_asks_what_each_force_point_was_for_and_notes_a_session_once(table, gm):
    table.campaign.solo = True
    table.campaign.save()
    ana = table.character(by=table.gm, fp=2)
    url = reverse("note_session", args=[ana.pk])
    stale = form_on(gm.get(ana.training_url), url)
    typed = {"points": 5, "adventure": "on"}
    first = rolling.spend_force_point(ana, by=table.gm).entry
    rounds.end_round(ana, by=table.gm)
    second = rolling.spend_force_point(ana, by=table.gm).entry

    asked = gm.post(url, stale | typed)
    assert "Say what it was for." in asked.text
    assert points(ana) == (0, 0, 0)
    gm.post(url, form_on(asked, url) | typed | {f"deed_{first.pk}": Deed.HEROIC, f"deed_{second.pk}": Deed.EVIL})
    assert points(ana) == (5, 1, 1)
    assert "Since you opened this page" in gm.post(url, stale | typed).text
    assert cp(ana) == 5
