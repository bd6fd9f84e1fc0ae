"""Whatever is done, in whatever order, the ledger and the sheet agree and no point is lost."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from campaigns.refusal import Refusal
from characters.creation import corrections
from characters.d6_game import D6
from characters.history.almanac import Almanac
from characters.models import Apprenticeship, Entry, Training, Weapon
from characters.plans.planning import Replan, plan_again
from characters.training.models import Override, Queue, is_stuck
from characters.undo import undoing
from d6.dark_side import Deed
from d6.training import Advance, Step
from play.atonement import began_atoning
from play.models import Question
from play.moves import dark_side, rolling
from tests.cast import fresh, lightsaber, numbers, pip, power, skill
from tests.fuzz import FUZZ

POWERS = ["", "Control Pain", "Remain Conscious", "Life Detection", "Life Sense", "Lightsaber Combat", "Telekinesis"]
RULES = {"pick_per_skill": [True, False], "automatic_approval": [True, False], "pip_limit": ["ordinary", "all", "none"]}
RULES |= {"force_pip_multiplier": [1, 2], "training_time": [True, True, False], "attribute_roll": [True, False]}


class Season:
    """Two Jedi, one of whom can teach the other, and a GM who does anything at random."""

    def __init__(self, table, seed):
        self.table, self.gm, self.random = table, table.gm, Random(seed)
        self.ana = table.character(control="3D+1", dexterity="1D+2", cp=25, fp=2, credits=90)
        self.bo = table.character("Bo", by=table.other, control="1D", sense="1D", dexterity="1D", cp=15, dsp=1, fp=2)
        self.master = table.teacher(self.ana, self.bo)
        table.house_rules(days_in_month=2)
        Weapon.built("Heirloom", lightsaber().blade, self.ana.entries.get()).save()
        self.opening = self.sheets()
        Apprenticeship.objects.arrange(teacher=self.ana, student=self.bo, by=self.gm).consent(by=table.player)
        # Begin in mid-season, with days in one queue and days held for the other.
        for step in (pip("control", "Control Pain"), power("Remain Conscious"), pip("control")):
            table.approved(self.ana, step, self.master)
        table.ask(self.bo, pip("control"), paused=self.random.random() < 0.5)
        table.downtime(5)
        table.adventure()

    def sheets(self):
        return [
            (character.sheet(), character.balances(), [f"{each} {each.damage}" for each in character.weapons.all()])
            for character in (self.ana, self.bo, self.master)
        ]

    def one_of(self, options):
        if not (options := list(options)):
            raise Refusal("There is none.")
        return self.random.choice(options)

    def step(self, **filters):
        return self.one_of(Training.objects.open().filter(**filters))

    def ask(self):
        pick, rush = self.one_of(POWERS), self.one_of([0, 0, 0, 1, 2])
        force = pip(self.one_of(["control", "control", "sense", "alter"]), pick, rush)
        others = [skill("dodge", used=self.random.random() < 0.5), Step(Advance.ATTRIBUTE, "dexterity")]
        step = self.one_of([force, force, replace(force, power=""), power(pick), *others])
        teacher = self.one_of([self.master, self.master, self.master, self.ana, None]) if step.takes_a_pick else None
        self.table.ask(self.one_of([self.ana, self.bo]), step, teacher, exception=self.one_of(["", "", "", "Please"]))

    def work_on_a_lightsaber(self):
        weapon = self.one_of([None, *Weapon.objects.all()])
        who = weapon.character if weapon else self.one_of([self.ana, self.bo])
        step = Step(Advance.BLADE, weapon.name) if weapon else lightsaber(months=self.one_of([1, 4]))
        training = self.table.ask(who, step, weapon=weapon, paused=self.random.random() < 0.2)
        while Queue(who).is_behind_its_like(training):
            training.move_earlier(by=self.gm)
        training.approve(by=self.gm, parts=self.one_of([0, 0, 40]))

    def roll(self):
        due = self.one_of(Training.objects.filter(is_stuck()))
        due.roll_for_it(by=self.gm, dice=self.random, totals=self.one_of([[], [40]]) if due.is_on_a_lightsaber else [])

    def approve(self):
        first = self.one_of(Queue(self.one_of([self.ana, self.bo])).pending[:1]).training
        first.approve(by=self.gm, override=self.one_of([None, None, Override("So be it")]))

    def standing(self):
        return self.sheets(), list(Training.objects.values_list("held_days", "days_done"))

    def false_start(self):
        before = self.standing()
        adventure = self.table.calendar.start_adventure(by=self.gm)
        self.table.calendar.call_off(adventure, by=self.gm)
        assert self.standing() == before

    def start_or_end(self):
        calendar, count = self.table.calendar, self.random.randint
        if not self.table.campaign.running_adventure():
            return calendar.start_adventure(by=self.gm)
        deeds = {spent: self.one_of(Deed) for spent in calendar.unsettled_force_points()}
        return calendar.end_adventure(by=self.gm, deeds=deeds, took=self.one_of([0, 3, 45]), downtime=count(0, 1) * 4)

    def take_the_last_back(self):
        adventure, calendar = self.one_of(self.table.campaign.adventures.reverse()[:1]), self.table.calendar
        (calendar.call_off if adventure.is_running else calendar.reopen)(adventure, by=self.gm)

    def downtime(self):
        if self.table.campaign.running_adventure():
            self.start_or_end()
        self.table.downtime(self.one_of([1, 2, 5, 9, 150]))

    def recount(self):
        adventure = self.one_of(self.table.campaign.adventures.all())
        self.table.calendar.correct_adventure(adventure, by=self.gm, title="Retold", took=self.random.randint(0, 9))

    def play(self):
        table, gm, count = self.table, self.gm, self.random.randint
        who = self.one_of([self.ana, self.bo])
        rule = self.one_of(RULES)
        self.one_of(
            [self.ask] * 8
            + [self.approve] * 7
            + [self.downtime] * 4
            + [self.work_on_a_lightsaber, self.roll] * 3
            + [self.start_or_end] * 3
            + [lambda: undoing.undo(self.one_of(Entry.objects.standing()), by=gm)] * 3
            + [lambda: table.award({self.ana: count(0, 12), self.bo: count(1, 12)})] * 2
            + [
                self.take_the_last_back,
                self.false_start,
                self.recount,
                lambda: self.one_of(Entry.objects.standing().filter(kind="award")).take_from_next_award(by=gm),
                lambda: plan_again(who, by=gm, seen=Replan(Queue(who)).outlook.fingerprint),
                lambda: self.step().cancel(by=gm),
                lambda: self.step(state="pending").decline(by=gm, reason="No"),
                lambda: self.step(state="pending").ask_again(by=gm),
                lambda: self.step().pause(by=gm),
                lambda: self.step(paused=True).resume(by=gm),
                lambda: self.step(paused=True).log_days(count(1, 3), by=gm),
                lambda: self.step(state="approved").rush_by(count(1, 2), by=gm),
                lambda: self.step().move_earlier(by=gm),
                lambda: self.step().choose_power(self.one_of(POWERS), by=gm),
                lambda: self.step().change_teacher(self.one_of([self.master, self.ana, None]), by=gm),
                lambda: self.one_of([self.master.retire, self.master.bring_back, self.master.bring_back])(by=gm),
                lambda: rolling.spend_force_point(who, by=gm),
                lambda: dark_side.atone(who, by=gm, atoning=not began_atoning(who)),
                lambda: self.one_of(Question.objects.open()).answer(self.random.random() < 0.5, by=gm),
                lambda: dark_side.redeem(who, by=gm),
                lambda: Entry.objects.adjust(who, {self.one_of(D6.currencies): count(-4, 4)}, by=gm, reason="Because"),
                lambda: corrections.correct(
                    who, numbers(control="2D", sense="3D", dexterity="1D"), {}, by=gm, reason="Misread"
                ),
                lambda: table.house_rules(**{rule: self.one_of(RULES[rule])}),
            ]
        )()


@pytest.mark.parametrize("seed", range(2 * FUZZ))
def test_any_run_keeps_the_books_and_can_be_undone_back_to_the_opening_sheets(table, seed):
    season = Season(table, seed)
    for _ in range(60):
        with suppress(Refusal):
            season.play()
    table.assert_books_balance()
    almanac = Almanac(fresh(table.campaign))
    events = table.campaign.events.exclude(kind="dark_side").order_by("id")  # an atonement is dated back
    dates = [almanac.day(event.day, event.created_at) for event in events]
    assert (dates, dates[-1]) == (sorted(dates), table.campaign.day)
    for step in Training.objects.all():
        entries = step.entries.standing()
        trained = -sum(entry.amounts["days"] for entry in entries.filter(kind=Entry.Kind.DAYS))
        assert min(step.days_done, step.days) == min(trained, step.days)
        assert entries.filter(kind=Entry.Kind.GAIN).count() == (step.state == "done")
    for weapon in Weapon.objects.all():
        assert weapon.damage.bands[0] == 15 + Training.objects.filter(kind="blade", weapon=weapon, state="done").count()
    assert Weapon.objects.count() == 1 + Training.objects.filter(kind="lightsaber", state="done").count()

    table.house_rules(automatic_approval=False)
    while entries := [entry for entry in Entry.objects.standing() if entry.can_be_undone]:
        undoing.undo(season.one_of(entries), by=table.gm)
    assert season.sheets() == season.opening
