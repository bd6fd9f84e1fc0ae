"""Train: the news, the timeline and the suggestions."""

import re
from datetime import timedelta
from random import Random

import pytest
from django.db import transaction
from django.urls import reverse

from characters.models import Currency, LastLook, PinnedPlan, Training
from characters.training.models import Queue
from characters.training.news import News
from characters.training.used_skills import tick_used
from characters.undo.undoing import undo
from d6.checks import Check
from d6.odds import chance
from d6.planner import Goal
from d6.pools import Pool
from d6.stats import Kind, Stat
from d6.wounds import Harm
from play.moves import rolling, rounds, wounds
from play.views.training import TrainingHome
from powers.catalogue import built_in
from tests.cast import MASTERS_POWERS, fresh, lightsaber, pip, ready_to_roll, skill
from tests.play.fighting import armed, attack, end_round, enter, reaction, villain


@pytest.fixture
def ana(table):
    return table.character(control="3D", sense="2D", cp=20)


def home(table, character):
    character = fresh(character)
    return TrainingHome(character, character.campaign.member(table.player))


def suggested(table, character):
    return {each.title: each for each in home(table, character).suggestions}


def roll(table, character, name, times=1, **terms):
    for _ in range(times):
        rolling.roll(character, Check.of(Stat(Kind.SKILL, name)), **{"by": table.player} | terms)


def learn_concentration(table, ana):
    table.approved(ana, pip("control", "Concentration"), table.teacher(ana))
    return table.downtime(3)


def test_a_new_powers_odds_are_of_one_skill_a_round(table, ana):
    home = TrainingHome(ana, table.campaign.member(table.player))
    assert home.odds_of(built_in()["Lightsaber Combat"]) == chance(Pool(3), 13) * chance(Pool(2), 8)


def test_a_new_power_has_a_card_for_one_visit(table, ana, signed_in):
    learn_concentration(table, ana)
    player = signed_in(table.player)
    assert len(News(fresh(ana), table.campaign.member(table.player)).unseen) == 2

    first, again = (player.get(ana.training_url).text for _ in range(2))
    assert "New power" in first
    assert "unseen-before" in first
    assert "New power" in again
    assert "unseen-before" not in again
    assert "to use it" in first
    assert "Leads to" in first

    LastLook.objects.update(at=LastLook.objects.get().at - timedelta(hours=1))
    assert "Since you last looked" not in player.get(ana.training_url).text


def test_a_lightsaber_is_rolled_for_above_the_suggestions_and_then_has_a_card(table, ana, signed_in):
    work, player = ready_to_roll(table, ana, lightsaber("Dawn", "green")), signed_in(table.player)
    page = player.get(ana.training_url).text
    assert page.index("The queue") < page.index("What next")
    work.roll_for_it(by=table.gm, totals=[30])
    page = player.get(ana.training_url).text
    assert page.index("New lightsaber") < page.index("blade-green") < page.index("What next") < page.index("The queue")


def test_no_reason_shows_odds_that_stay_the_same_or_names_a_dark_power(table):
    novice = table.character(control="1D", sense="1D", alter="1D", cp=2, powers=["Life Detection", "Life Sense"])
    table.teacher(novice)
    reasons = " ".join(each.reason for each in suggested(table, novice).values())
    odds = re.findall(r"from (\S+) to (\S+%)", reasons)
    assert odds
    assert all(before != after for before, after in odds)
    dark = [power.name for power in built_in().values() if power.dark_side_points]
    assert [name for name in dark if name in reasons] == []


def test_news_is_each_readers_own_and_can_be_put_away(table, ana, signed_in):
    table.award({ana: 7})
    player, gm = signed_in(table.player), signed_in(table.gm)
    assert "+7 CP" in gm.get(ana.training_url).text
    assert "+7 CP" in player.get(ana.training_url).text
    player.post(reverse("put_news_away", args=[ana.pk]))
    assert "+7 CP" not in player.get(ana.training_url).text
    assert "+7 CP" in gm.get(ana.training_url).text
    assert "+7 CP" not in signed_in(table.other).get(ana.training_url).text


def test_a_first_look_with_no_news_counts_as_a_look(table, ana, signed_in):
    player = signed_in(table.player)
    player.get(ana.training_url)
    table.adventure(awards={ana: 7})
    table.calendar.start_adventure(by=table.gm)
    assert "+7 CP" in player.get(ana.training_url).text


def test_what_was_undone_is_no_news(table, ana):
    undo(learn_concentration(table, ana).entries.get(), by=table.gm)
    assert home(table, ana).news.entries == []


def test_the_three_kinds_of_suggestion(table, ana):
    table.teacher(ana)
    PinnedPlan.objects.pin(ana, Goal(skills={"sense": 7}), by=table.player)
    roll(table, ana, "blaster", 3, difficulty=12)
    roll(table, ana, "search", 1, difficulty=12)
    plan, rolled, power = home(table, ana).suggestions
    assert plan.step.subject == "sense"
    assert plan.reason.startswith("Next in your plan")
    assert rolled.step.subject == "blaster"
    assert rolled.reason.startswith("Rolled 3 times lately")
    assert power.step.power in MASTERS_POWERS
    assert "leads to" in power.reason


def test_the_pip_goes_by_the_difficulties_that_were_met(table, ana):
    roll(table, ana, "blaster", 3, difficulty=60)
    roll(table, ana, "dodge", 1, difficulty=11)
    assert home(table, ana).suggestions[0].step.subject == "dodge"


def test_attacks_and_reactions_count_as_rolls_until_they_are_taken_back(table, ana):
    enter(table, thug := villain(table, "Thug", "Pistol"))
    roll(table, armed(ana, "Pistol"), "blaster")
    end_round(table)
    attack(table, ana, "Pistol", thug, dice=Random(1), totals={"attack": 1})
    punch = attack(table, thug, "Pistol", ana, dice=Random(1), totals={"attack": 1}, answer=reaction("extra dodge"))
    assert home(table, ana).rolled == {"blaster": {None: 2}, "dodge": {None: 1}}
    rounds.take_back_move(punch, by=table.gm)
    assert list(home(table, ana).rolled) == ["blaster"]


def test_a_secret_roll_suggests_nothing(table, ana):
    before = suggested(table, ana).keys()
    roll(table, ana, "search", 5, by=table.gm, secret=True)
    assert suggested(table, ana).keys() == before


def test_a_smuggler_with_no_rolls_has_three_and_the_dead_have_none(table):
    brix = table.character("Brix", cp=10)
    assert len(suggested(table, brix)) == 3
    wounds.mark_harm(brix, Harm.KILLED, by=table.gm)
    assert suggested(table, brix) == {}


@pytest.mark.parametrize("seed", range(8))
def test_every_suggestion_can_be_asked_for_and_approved(table, signed_in, seed):
    dice = Random(seed)
    table.house_rules(pip_limit=dice.choice(["none", "all"]), pick_per_skill=dice.random() < 0.5)
    force = {name: dice.choice(["1D", "2D+2", "4D"]) for name in ("control", "sense", "alter") if dice.random() < 0.6}
    ana = table.character(cp=dice.randint(8, 40), dsp=dice.choice([0, 0, 1]), **force)
    if force:
        table.teacher(ana, sense=dice.choice(["3D", "7D"]))
        PinnedPlan.objects.pin(ana, Goal((dice.choice(MASTERS_POWERS),)), by=table.player)
    roll(table, ana, dice.choice(["blaster", "dodge", "con"]), 2, difficulty=dice.randint(5, 20))
    tick_used(ana, "dodge", by=table.player)
    player, asked = signed_in(table.player), 0

    def ask(each):
        step = each.step
        form = {"what": f"{step.kind}:{step.subject}", "power": step.power, "price": each.quote.price}
        form |= {"teacher": each.teacher.pk if each.teacher else "alone", "used": "on" if step.used else ""}
        assert player.post(reverse("train", args=[ana.pk]), form).status_code == 302, each
        assert ana.trainings.last().step == step

    while (suggestions := home(table, ana).suggestions) and asked < 3:
        for each in suggestions:
            with transaction.atomic():
                ask(each)
                pending = {step.pk: {} for step in ana.trainings.filter(state="pending")}
                assert Training.objects.approve_each(fresh(table.campaign), pending, by=table.gm)[1] == []
                transaction.set_rollback(True)
        ask(dice.choice(suggestions))
        asked += 1
    assert asked


def test_each_step_ends_on_the_day_that_the_timeline_gave(table, ana):
    master = table.teacher(ana)
    steps = [pip("control"), skill("dodge"), pip("sense"), skill("dodge"), pip("control")]
    trainings = [table.approved(ana, step, master if step.takes_a_pick else None) for step in steps]
    trainings[2].pause(by=table.player)
    ends = Queue(fresh(ana)).days_to_finish
    assert set(trainings) - set(ends) == {trainings[2], trainings[3]}, "paused, and a second pip"
    passed = 0
    for training, days in ends.items():
        table.downtime(days - passed - 1)
        assert fresh(training).is_open
        table.downtime(1)
        assert fresh(training).state == "done"
        passed = days


def test_days_held_for_a_request_bring_no_other_step_nearer(table, ana):
    table.downtime(3)
    first, second = table.ask(ana, pip("control")), table.ask(ana, pip("sense"))
    table.adventure()
    second.move_earlier(by=table.player)
    second.approve(by=table.gm)
    ends = Queue(fresh(ana)).days_to_finish
    assert ends == {second: second.days, first: second.days + first.days - 3}
    table.downtime(second.days - 1)
    assert fresh(second).days_left == 1


def test_a_request_whose_price_has_moved_ends_by_its_new_days(table, ana):
    first, second = table.ask(ana, pip("control")), table.ask(ana, pip("sense"))
    table.house_rules(force_pip_multiplier=2)
    assert Queue(fresh(ana)).days_to_finish == {first: 2 * first.days, second: 2 * (first.days + second.days)}


@pytest.mark.parametrize(("then", "now", "kept"), [(1, 2, 24), (2, 1, 12)])
def test_a_request_keeps_the_days_of_its_new_price(table, ana, then, now, kept):
    table.house_rules(force_pip_multiplier=then)
    table.downtime(30)
    asked = table.ask(ana, pip("control"))
    table.house_rules(force_pip_multiplier=now)
    assert Queue(fresh(ana)).idle_days == 30 - kept
    table.adventure()
    assert (fresh(asked).held_days, ana.balances()[Currency.DAYS]) == (kept, kept)


def test_a_request_that_took_no_time_is_told_of_by_its_new_days(table, ana, signed_in):
    table.house_rules(training_time=False)
    table.ask(ana, pip("control"), table.teacher(ana))
    table.house_rules(training_time=True)
    gm = signed_in(table.gm)
    assert "3 days" in gm.get(reverse("downtime", args=[table.campaign.pk])).text
    assert "The pick is lost on the last day" in gm.get(ana.training_url).text


def test_a_request_that_builds_on_a_paused_step_has_no_date(table, ana):
    table.approved(ana, pip("sense")).pause(by=table.player)
    table.ask(ana, pip("sense"))
    assert Queue(fresh(ana)).days_to_finish == {}


def test_the_gm_sees_what_lies_idle_and_what_days_would_finish(table, ana, signed_in):
    bo = table.character("Bo", by=table.other, cp=9)
    table.downtime(2)
    table.approved(ana, pip("control"))
    gm, day = signed_in(table.gm), fresh(table.campaign).day
    party = gm.get(table.campaign.get_absolute_url()).text
    assert f"ends day {day + 10}" in party
    assert "9 CP and 2 days lying idle" in party
    assert fresh(bo).balances()[Currency.DAYS] == 2
    assert "10 days" in gm.get(reverse("downtime", args=[table.campaign.pk])).text


def test_the_dead_are_offered_neither_a_plan_nor_a_teacher(table, ana, signed_in):
    def offers():
        page = signed_in(table.player).get(ana.training_url).text.partition("<main")[2]
        return [reverse(route, args=[ana.pk]) in page for route in ("plan", "seek_teacher")]

    assert offers() == [True, True]
    wounds.mark_harm(ana, Harm.KILLED, by=table.gm)
    assert offers() == [False, False]
