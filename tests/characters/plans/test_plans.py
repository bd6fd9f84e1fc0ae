from dataclasses import asdict
from random import Random

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.house_rules.powers import CampaignPowers
from characters.house_rules.rules import CampaignRules
from characters.models import Character, OwnSkill, PinnedPlan
from characters.plans.outlook import Outlook
from characters.plans.planning import request_plan
from characters.training.models import Queue
from characters.undo import undoing
from d6.house_rules import HouseRules
from d6.planner import Goal, Needs
from d6.powers import FORCE_SKILLS
from powers.catalogue import built_in
from powers.own.values import values_of
from tests.cast import MASTERS_POWERS, cp, days, fresh, pip, rating
from tests.d6.planning import HOUSE_RULES
from tests.refusals import refused

LIFE_WEB = Goal(("Life Web",))  # sense 1D and three pips: 13 CP


def outlook(character, goal=LIFE_WEB):
    return Outlook(Queue(fresh(character)), goal)


def send(character, by, goal=LIFE_WEB):
    return request_plan(character, goal, by=by, seen=outlook(character, goal).fingerprint)


def text(response):
    assert response.status_code == 200
    return " ".join(response.content.decode().replace("&#39;", "'").split())


@pytest.fixture
def ana(table):
    ana = table.character(cp=11)
    table.teacher(ana)
    return ana


# One of each sort: the planner's own tests try every value.
SORTS_OF_RULE = ["default", "pick per skill, only with pips", "cheap powers", "dear untaught skills"]
SORTS_OF_RULE += ["pip multiplier", "no training time", "one-pip limit"]


@pytest.mark.parametrize("rule", SORTS_OF_RULE)
def test_the_real_methods_accept_every_step_at_the_planned_price(table, rule):
    dice = Random(rule)
    table.house_rules(**asdict(HouseRules(**HOUSE_RULES[rule])))
    ratings = {skill: dice.choice(["1D", "2D+2", "3D"]) for skill in dice.sample(FORCE_SKILLS, dice.randint(0, 2))}
    student = table.character(cp=500, sensitive=bool(ratings), **ratings)
    table.teacher(student, name="Novice", powers=dice.sample(MASTERS_POWERS, 7), **dict.fromkeys(FORCE_SKILLS, "3D"))
    table.teacher(student)
    goal = Goal(tuple(dice.sample(MASTERS_POWERS, 2)), {"control": 4})
    seen = outlook(student, goal)
    forced = seen.adventures_forced
    assert seen.plan.lessons

    for lesson in seen.plan.lessons:
        table.approved(student, lesson.step, seen.teacher_of(lesson), price=lesson.quote.price)
    table.downtime(500)
    trained = 500 - days(student)
    for _ in range(forced):
        assert student.trainings.open()
        table.adventure(downtime=500)
        trained += 500 - days(student)

    assert not student.trainings.open()
    assert not Needs.of(goal, student.sheet(), seen.queue.book)
    assert (500 - cp(student), trained) == (seen.plan.character_points, seen.plan.days)


def test_a_plan_starts_after_the_queue_and_uses_only_teachers_open_to_the_character(table, ana):
    table.teacher(name="Stranger", powers=["Farseeing"])
    table.ask(ana, pip("sense", "Life Detection"), Queue(ana).teachers[0])
    assert outlook(ana).plan.price == "3 CP, 3 days"
    lacking = outlook(ana, Goal(("Farseeing",)))
    assert list(map(str, lacking.plan.obstacles)) == ["Nobody Ana studies with knows Farseeing."]
    assert list(map(str, lacking.knowers["Farseeing"])) == ["Stranger"]


def test_a_rediscovered_force_skill_is_planned_like_the_three(table):
    OwnSkill.objects.create(campaign=table.campaign, name="foresight", attribute="force")
    table.house_rules(untaught_force_skill_price=15)
    ana = table.character(cp=20)
    assert [str(step) for step in send(ana, table.player, Goal(skills={"foresight": 4}))] == [
        "foresight 1D",
        "foresight 1D → 1D+1",
    ]


def test_a_campaigns_own_power_is_planned_like_any_other_but_not_while_it_is_secret(table, signed_in):
    powers = CampaignPowers(table.campaign)
    powers.add("Deep Sight", values_of(built_in()["Life Sense"]), by=table.gm)
    ana = table.character(cp=20)
    table.teacher(ana, powers=["Life Detection", "Deep Sight"])
    goal = Goal(("Deep Sight",))
    assert outlook(ana, goal).plan.price == "11 CP, 8 days"

    PinnedPlan.objects.pin(ana, goal, by=table.player)
    powers.keep_secret("Deep Sight", True, by=table.gm)
    player, plan = signed_in(table.player), reverse("plan", args=[ana.pk])
    assert "Deep Sight" not in text(player.get(plan)) + text(player.get(ana.get_absolute_url()))
    assert "There is no power called “deep-sight” here" in text(player.get(plan, {"power": "deep-sight"}))


def test_a_holocron_teaches_one_who_has_dark_side_points_wherever_it_can(table):
    ana = table.character(dsp=1)
    master = table.teacher(ana)
    holocron = table.teacher(ana, name="Holocron", kind=Character.Kind.HOLOCRON, powers=["Life Detection"])
    seen = outlook(ana, Goal(("Life Sense",)))
    assert [seen.teacher_of(lesson) for lesson in seen.plan.lessons] == [holocron, master]
    assert seen.darkened == [master]


def test_adventures_are_reckoned_at_the_campaigns_own_awards(table):
    ana, bo = table.character(), table.character("Bo", by=table.other)
    table.teacher(ana)
    goal = Goal(skills={"control": 12})  # 28 CP
    assert outlook(ana, goal).adventures == [2, 10]
    table.adventure(awards={ana: 2, bo: 6})
    table.adventure(awards={ana: 3})
    table.award({ana: 1})
    undoing.undo(table.award({ana: 90}).entries.get(), by=table.gm, reason="A slip")
    seen = outlook(ana, goal)
    assert (seen.award, seen.points_short, seen.adventures) == (4, 22, [6])


def test_a_pip_already_gained_since_the_last_adventure_adds_to_the_wait(table):
    table.house_rules(pip_limit="all", training_time=False)
    ana = table.character(cp=20, control="1D")
    assert outlook(ana, Goal(skills={"control": 6})).adventures_forced == 2
    table.approved(ana, pip("control"))
    assert outlook(ana, Goal(skills={"control": 6})).adventures_forced == 2


def test_the_affordable_steps_go_to_the_gm_in_order(table, ana):
    first, second = send(ana, table.player)
    assert (first.title, second.title, cp(ana)) == ("sense 1D", "sense 1D → 1D+1", 11)
    first.approve(by=table.gm)
    second.approve(by=table.gm)
    assert outlook(ana).plan.price == "2 CP, 2 days"
    with refused(Code.NOT_ENOUGH_POINTS):
        send(ana, table.player)


def test_a_gms_own_plan_is_approved_as_it_is_sent(table, ana):
    send(ana, table.gm)
    table.downtime(8)
    assert (rating(ana, "sense"), cp(ana)) == ("1D+1", 0)


def test_a_plan_that_changed_since_it_was_shown_is_not_sent(table, ana):
    seen = outlook(ana).fingerprint
    table.award({ana: 1})
    with refused(Code.STALE):
        request_plan(ana, LIFE_WEB, by=table.player, seen=seen)
    assert not ana.trainings.exists()


def test_if_one_step_is_refused_none_is_sent(table, ana, monkeypatch):
    monkeypatch.setattr("characters.training.models.MOST_STEPS", 1)
    with refused(Code.LIMIT, "at most 1 steps"):
        send(ana, table.player)
    assert not ana.trainings.exists()


def test_only_those_who_manage_a_character_plan_for_it(table, ana):
    for act in (send, PinnedPlan.objects.unpin, lambda ana, by: PinnedPlan.objects.pin(ana, LIFE_WEB, by=by)):
        with pytest.raises(PermissionDenied):
            act(ana, by=table.other)


@pytest.mark.parametrize("goal", [Goal(), Goal(("Nap",)), Goal(skills={"luck": 3}), Goal(("Concentration",))])
def test_a_goal_that_is_empty_unknown_or_met_is_not_pinned(table, goal):
    with pytest.raises(Refusal, match="Choose"):
        PinnedPlan.objects.pin(table.character(powers=["Concentration"]), goal, by=table.player)


def test_a_pinned_plan_follows_the_sheet(table, ana, signed_in):
    pinned = PinnedPlan.objects.pin(ana, LIFE_WEB, by=table.player)
    assert pinned.progress(Queue(ana)) == (0, 0, 5)
    send(ana, table.gm)
    table.downtime(7)
    assert pinned.progress(Queue(ana)) == (2, 1, 5)
    assert "2 CP, 2 days" in text(signed_in(table.player).get(ana.training_url))
    assert "Pinned plan" not in text(signed_in(table.other).get(ana.training_url))
    table.award({ana: 2})
    send(ana, table.gm)
    table.downtime(3)
    assert ">reached<" in text(signed_in(table.player).get(ana.training_url))


def test_a_pinned_power_that_leaves_the_campaign_is_no_longer_named(table, ana, signed_in):
    PinnedPlan.objects.pin(ana, Goal(("Force Jump", "Life Web")), by=table.player)
    table.house_rules(reup_powers=False)
    player = signed_in(table.player)
    sheet, plan = text(player.get(ana.training_url)), text(player.get(reverse("plan", args=[ana.pk])))
    assert "Part of this goal is no longer in the campaign" in sheet
    assert "Force Jump" not in sheet + plan


def test_a_change_of_rules_is_no_progress(table, ana):
    pinned = PinnedPlan.objects.pin(ana, Goal(("Force Jump", "Life Web")), by=table.player)
    send(ana, table.gm)
    table.downtime(7)
    was = pinned.progress(Queue(fresh(ana)))
    CampaignRules(table.campaign).change({"reup_powers": False}, by=table.gm)
    assert fresh(pinned).progress(Queue(fresh(ana))) == (was.gained, was.queued, 5)
    CampaignRules(table.campaign).change({"reup_powers": True}, by=table.gm)
    assert fresh(pinned).progress(Queue(fresh(ana))) == was
    CampaignPowers(table.campaign).hide("Force Jump", True, by=table.gm)
    assert fresh(pinned).progress(Queue(fresh(ana))).gained == was.gained


def test_only_the_gm_is_told_who_could_fill_a_lack(table, ana, signed_in):
    table.teacher(name="Darth Secret", powers=["Farseeing"])
    PinnedPlan.objects.pin(ana, Goal(("Farseeing",)), by=table.player)
    plan, hooks = reverse("plan", args=[ana.pk]), reverse("quest_hooks", args=[table.campaign.pk])
    for url in (plan, ana.training_url):
        page = text(signed_in(table.player).get(url))
        assert "Nobody Ana studies with knows Farseeing." in page
        assert "Darth Secret" not in page
    for url in (plan, hooks):
        page = text(signed_in(table.gm).get(url))
        assert "Find a teacher who knows Farseeing." in page
        assert "Darth Secret" in page


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"power": "life-web"}, '<dd id="plan-cp">13<'),
        ({"power": "<b>Nap"}, "There is no power called “&lt;b&gt;Nap” here."),
        ({"force_sense": "lots"}, "is not a dice code"),
        ({"force_sense": "101D"}, "past the limit"),
        ({"power": ""}, "Tick the powers"),
    ],
)
def test_a_goal_comes_by_query_string(table, ana, signed_in, query, said):
    assert said in text(signed_in(table.player).get(reverse("plan", args=[ana.pk]), query))


def test_more_teachers_and_steps_take_no_more_queries(table, ana, signed_in):
    def queries(*powers):
        with CaptureQueriesContext(connection) as made:
            text(player.get(reverse("plan", args=[ana.pk]), {"power": powers}))
        return len(made)

    player = signed_in(table.player)
    queries("Life Web")  # the first also caches the rules
    table.teacher(ana, name="Z")
    few = queries("Life Web")
    for name in "ABC":
        table.teacher(ana, name=name)
    assert queries(*MASTERS_POWERS) == few
