import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.models import Currency, Entry
from characters.party.inbox import inbox_count
from characters.undo import undoing
from d6.dark_side import Deed, Lure
from d6.pools import Pool
from d6.training import Advance, Step
from play.atonement import next_atonement
from play.models import Question
from play.moves import dark_side, rolling, rounds
from tests.cast import fresh, pip, rating
from tests.d6.loaded_dice import Loaded
from tests.play.playing import JEDI, condition, points, use
from tests.refusals import refused


def jedi(table, dsp):
    return table.character(powers=["Resist Stun"], dsp=dsp, **JEDI)


def darken(table, character, by=1):
    return Entry.objects.adjust(character, {Currency.DSP: by}, by=table.gm, reason="Anger.")


def call(table, character, **options):
    options = {"using": "perception", "means_harm": True, "dice": Loaded()} | options
    return dark_side.call_on_the_dark_side(character, by=table.player, **options)


def test_the_lure_must_be_answered_and_the_gm_sees_who_accepted(table):
    ana = jedi(table, 3)
    with refused(Code.TEMPTED, r"offers \+3D"):
        use(ana, "Resist Stun")
    made = use(ana, "Resist Stun", lure=Lure.REFUSED).rolls.get()
    assert (made.pool, made.difficulty, Question.objects.count()) == (Pool(6), 18, 0)
    assert use(ana, "Resist Stun", lure=Lure.REFUSED, refusal_levels=2).rolls.get().difficulty == 25
    accepted = use(ana, "Resist Stun", lure=Lure.ACCEPTED).rolls.get()
    assert (accepted.pool, accepted.difficulty, accepted.lure) == (Pool(9), 13, "accepted")
    assert str(Question.objects.open().get()).startswith("Ana accepted the dark side's dice.")


def test_an_opening_sheets_points_and_a_first_point_bring_no_roll(table):
    jedi(table, 4)
    darken(table, jedi(table, 0))
    assert not Question.objects.exists()


@pytest.mark.parametrize(("on_equal", "face", "falls"), [(False, 2, True), (False, 3, False), (True, 3, True)])
def test_a_new_point_brings_a_roll_to_fall(table, on_equal, face, falls):
    table.house_rules(falls_on_equal=on_equal)
    ana = jedi(table, 2)
    darken(table, ana)
    assert Question.objects.get().roll_to_fall(by=table.player, dice=Loaded(face)) is falls
    assert (Question.objects.open().exists(), ana.sheet().fallen) == (falls, False)


def test_each_of_several_points_brings_its_own_roll_until_one_is_certain(table):
    darken(table, jedi(table, 4), 900)
    assert [question.points for question in Question.objects.all()] == [5, 6, 7]


def test_after_a_failed_roll_to_fall_the_next_waits_for_the_gm(table):
    darken(table, jedi(table, 2), 2)
    first, second = Question.objects.all()
    first.roll_to_fall(by=table.player, face=1)
    with refused(Code.UNSETTLED):
        second.roll_to_fall(by=table.player, face=6)
    first.answer(False, by=table.gm)
    assert second.roll_to_fall(by=table.player, face=6) is False


@pytest.mark.parametrize(("held", "undone", "gained", "due"), [(4, 2, 3, [5, 6, 7]), (1, -1, 1, [2]), (0, 1, 2, [2])])
def test_undoing_a_change_of_points_asks_for_the_rolls_that_the_later_ones_now_bring(table, held, undone, gained, due):
    ana = jedi(table, held)
    earlier = darken(table, ana, undone)
    darken(table, ana, gained)
    undoing.undo(earlier, by=table.gm)
    assert [question.points for question in Question.objects.open()] == due


def badge(table):
    """The GM's, once the news has been read."""
    table.campaign.member(table.gm).notices.update(seen=True)
    return inbox_count(fresh(table.campaign).member(table.gm))


def test_a_question_is_on_the_gms_badge_until_it_is_judged_or_taken_back(table):
    ana = jedi(table, 1)
    assert badge(table) == 0
    _, second = (use(ana, "Resist Stun", lure=Lure.ACCEPTED) for _ in range(2))
    assert inbox_count(fresh(table.campaign).member(table.gm)) == 2
    rounds.take_back_move(second, by=table.player)
    assert badge(table) == 1
    Question.objects.get().answer(False, by=table.gm)
    assert badge(table) == 0


def test_a_roll_to_fall_is_on_the_gms_badge_until_its_point_is_undone(table):
    point = darken(table, jedi(table, 2))
    assert badge(table) == 1
    Question.objects.get().roll_to_fall(by=table.player, face=1)
    assert badge(table) == 1
    undoing.undo(point, by=table.gm)
    assert badge(table) == 0


def test_rolls_to_fall_stay_in_order_after_an_undo(table):
    ana = jedi(table, 1)
    first, _, _ = (darken(table, ana) for _ in range(3))
    undoing.undo(first, by=table.gm)
    assert [question.points for question in Question.objects.open()] == [2, 3]


def test_real_dice_for_a_call_a_fall_and_an_attribute_are_in_the_log(table):
    ana = table.character(dsp=1, cp=60)
    step = table.approved(ana, Step(Advance.ATTRIBUTE, "dexterity"))
    table.downtime(step.days)
    step.roll_for_it(by=table.gm, totals=(17, 15))
    call(table, ana, total=23)
    Question.objects.get().roll_to_fall(by=table.player, face=6)
    fall, called, attribute = map(str, table.campaign.rolls.all())
    assert "17" in attribute
    assert "23" in called
    assert "6" in fall


def test_a_teachers_point_brings_a_roll_too(table):
    student = table.character(control="1D", dsp=1, cp=20)
    master = table.teacher(student, dsp=1)
    table.approved(student, pip("control", "Concentration"), master)
    table.downtime(5)
    assert Question.objects.get().character == master


def test_the_gm_confirms_a_fall_and_undoing_the_point_undoes_it(table):
    ana = jedi(table, 2)
    point, question = darken(table, ana), Question.objects.get()
    question.roll_to_fall(by=table.player, face=1)
    assert question.news == "Ana rolled 1, and falls to the dark side if you confirm it."
    with refused(Code.ALREADY_DONE):
        question.roll_to_fall(by=table.player, face=6)
    with pytest.raises(PermissionDenied):
        question.answer(False, by=table.player)
    question.answer(True, by=table.gm)
    assert ana.sheet().fallen
    assert [entry.kind for entry in undoing.undo(point, by=table.gm)] == [Entry.Kind.ADJUSTMENT, Entry.Kind.FALL]
    assert (ana.sheet().fallen, Question.objects.exists()) == (False, False)


def test_a_fall_waits_in_the_gms_inbox_until_it_is_settled(table, signed_in):
    darken(table, jedi(table, 2))
    question, inbox = Question.objects.get(), reverse("inbox", args=[table.campaign.pk])
    question.roll_to_fall(by=table.player, face=1)
    assert question.news in signed_in(table.gm).get(inbox).text
    assert ">Settle<" not in signed_in(table.player).get(inbox).text
    question.answer(True, by=table.gm)
    assert "Nothing is waiting for you" in signed_in(table.gm).get(inbox).text


def test_a_move_cannot_be_taken_back_once_its_roll_to_fall_is_made(table):
    ana = jedi(table, 2)
    move = call(table, ana)
    Question.objects.get().roll_to_fall(by=table.player, face=1)
    with refused(Code.TOO_LATE):
        rounds.take_back(ana, move.pk, by=table.player)


def test_the_fallen_get_no_award_but_a_point_for_each_dark_side_point(table):
    ana = jedi(table, 6)
    dark_side.declare_fallen(ana, by=table.gm)
    with pytest.raises(Refusal, match="The fallen get no award"):
        table.award({ana: 5})
    darken(table, ana, 2)
    assert (points(ana), Question.objects.count()) == ((12, 2, 8), 0)


def test_undoing_a_fall_takes_back_what_later_points_paid(table):
    ana = jedi(table, 6)
    dark_side.declare_fallen(ana, by=table.gm)
    later = darken(table, ana, 2)
    undoing.undo(ana.entries.get(kind=Entry.Kind.FALL), by=table.gm)
    assert points(ana) == (10, 2, 8)
    undoing.undo(later, by=table.gm)
    assert points(ana) == (10, 2, 6)


def test_undoing_a_fall_takes_along_what_only_its_points_could_buy(table):
    ana = jedi(table, 6)
    dark_side.declare_fallen(ana, by=table.gm)
    darken(table, ana, 2)
    spent = Entry.objects.adjust(ana, {Currency.CP: -11}, by=table.gm, reason="A bribe.")
    fall = ana.entries.get(kind=Entry.Kind.FALL)
    assert undoing.undo(fall, by=table.gm) == [fall, spent]
    assert points(ana) == (10, 2, 8)


def test_undoing_a_redemption_pays_for_the_points_that_came_after_it(table):
    ana = table.character(fallen=True, dsp=6, **JEDI)
    dark_side.redeem(ana, by=table.gm)
    darken(table, ana, 2)
    undoing.undo(ana.entries.get(kind=Entry.Kind.REDEMPTION), by=table.gm)
    assert points(ana) == (12, 2, 8)


@pytest.mark.parametrize("dsp", [3, 9])
def test_redemption_takes_all_points_and_leaves_five(table, dsp):
    ana = table.character(fallen=True, dsp=dsp, **JEDI)
    dark_side.redeem(ana, by=table.gm)
    assert (points(ana), ana.sheet().fallen, Question.objects.count()) == ((0, 0, 5), False, 0)


def test_calling_on_the_dark_side_always_costs_and_gets_harder_within_an_adventure(table):
    ana = jedi(table, 0)
    table.calendar.start_adventure(by=table.gm)
    assert call(table, ana).rolls.get().difficulty == 8
    assert (points(ana), condition(ana).on_force_point) == ((10, 2, 1), True)
    rounds.end_round(ana, by=table.player)
    assert call(table, ana, means_harm=False).rolls.last().difficulty == 18 + 3
    assert (points(ana), condition(ana).on_force_point) == ((10 - 3, 2, 2), False)  # failing took a die of CP
    assert table.calendar.unsettled_force_points() == []
    table.calendar.end_adventure(by=table.gm)
    table.calendar.start_adventure(by=table.gm)
    assert call(table, ana).rolls.get().difficulty == 8
    assert call(table, table.character(sensitive=False)).rolls.last().difficulty == 13


@pytest.mark.parametrize(("setting", "left"), [(40, 1), (100, 3)])
def test_atonement_runs_on_the_calendar(table, setting, left):
    table.house_rules(atonement_days=setting)
    ana, idle = jedi(table, 3), jedi(table, 3)
    dark_side.atone(ana, by=table.player)
    table.adventure(took=5, downtime=75)
    assert (points(ana)[2], points(idle)[2]) == (left, 3)


@pytest.mark.parametrize(("setting", "due"), [(10, 91), (100, 181)])
def test_points_already_atoned_for_keep_the_days_that_they_took(table, setting, due):
    ana = jedi(table, 5)
    dark_side.atone(ana, by=table.player)
    table.downtime(85)
    table.house_rules(atonement_days=setting)
    table.downtime(1)
    assert (points(ana)[2], next_atonement(fresh(ana))) == (3, due)


def test_a_point_that_is_overdue_is_promised_for_no_day_in_the_past(table, signed_in):
    ana = jedi(table, 2)
    dark_side.atone(ana, by=table.player)
    table.downtime(15)
    player, url = signed_in(table.player), reverse("dark_side", args=[ana.pk])
    assert "The next point goes on day 41; today is day 16." in player.get(url).text
    table.house_rules(atonement_days=10)
    assert "The next point is due, and goes at the next downtime or adventure." in player.get(url).text
    table.downtime(1)
    assert points(ana)[2] == 1


def test_a_new_point_restarts_atonement_and_undoing_downtime_takes_it_back(table):
    ana = jedi(table, 1)
    dark_side.atone(ana, by=table.player)
    table.downtime(39)
    darken(table, ana)
    Question.objects.get().roll_to_fall(by=table.player, face=6)
    table.downtime(39)
    assert points(ana)[2] == 2
    undoing.undo(table.downtime(1).entries.first(), by=table.gm)
    assert points(ana)[2] == 2
    table.downtime(1)
    assert points(ana)[2] == 1


@pytest.mark.parametrize(
    ("deed", "fp", "dsp"), [(Deed.EVIL, 1, 1), (Deed.UNHEROIC, 1, 0), (Deed.HEROIC, 2, 0), (Deed.DRAMATIC, 3, 0)]
)
def test_ending_an_adventure_settles_each_force_point_and_undo_unsettles_it(table, deed, fp, dsp):
    ana = jedi(table, 0)
    spent = rolling.spend_force_point(ana, by=table.player).entry
    table.adventure(deeds={spent: deed})
    assert (points(ana), table.calendar.unsettled_force_points()) == ((10, fp, dsp), [])
    undoing.undo(spent, by=table.gm)
    assert points(ana) == (10, 2, 0)


def test_someone_who_is_not_force_sensitive_holds_five_force_points_at_most(table):
    brix = table.character(sensitive=False, fp=5)
    table.adventure(deeds={rolling.spend_force_point(brix, by=table.player).entry: Deed.DRAMATIC})
    assert points(brix)[1] == 5
    with pytest.raises(Refusal, match="at most 5"):
        Entry.objects.adjust(brix, {Currency.FP: 1}, by=table.gm, reason="A gift.")


def test_a_campaign_that_has_been_played_in_can_be_erased(table):
    ana = jedi(table, 2)
    table.adventure(deeds={rolling.spend_force_point(ana, by=table.player).entry: Deed.EVIL})
    use(ana, "Resist Stun", lure=Lure.ACCEPTED)
    table.campaign.erase(by=table.gm)
    assert (Entry.objects.count(), Question.objects.count()) == (0, 0)


def test_the_gm_is_asked_about_each_acceptance_of_the_lure(table):
    ana = jedi(table, 1)
    for _ in range(2):
        use(ana, "Resist Stun", lure=Lure.ACCEPTED)
    assert Question.objects.open().count() == 2


@pytest.mark.parametrize(("levels", "difficulty"), [(1, 18), (2, 25)])
def test_refusing_the_lure_raises_a_difficulty_that_was_typed_in(table, levels, difficulty):
    move = use(jedi(table, 2), "Resist Stun", lure=Lure.REFUSED, refusal_levels=levels, numbers={"control": 13})
    assert move.rolls.get().difficulty == difficulty


def test_the_gm_sees_the_real_die_that_kept_someone_from_falling(table):
    darken(table, jedi(table, 4))
    Question.objects.get().roll_to_fall(by=table.player, face=6)
    assert table.news(table.gm)[0] == "Ana entered a real die's 6 for the roll to fall at 5 DSP, and holds on."


def test_a_fall_stops_atonement_unless_it_is_undone(table):
    ana = jedi(table, 6)
    dark_side.atone(ana, by=table.player)
    dark_side.declare_fallen(ana, by=table.gm)
    undoing.undo(ana.entries.last(), by=table.gm)
    assert next_atonement(ana)
    dark_side.declare_fallen(ana, by=table.gm)
    table.downtime(200)
    dark_side.redeem(ana, by=table.gm)
    table.downtime(41)
    assert (points(ana)[2], next_atonement(ana)) == (5, None)


@pytest.mark.parametrize(
    ("held", "choice", "left", "codes"),
    [
        (4, {"forfeit": "dexterity"}, 0, ["3D", "4D+1", "5D"]),
        (3, {"forfeit": "dexterity"}, 3, ["2D", "3D+1", "5D"]),
        (9, {"keeps_points": True}, 9, ["3D", "4D+1", "4D"]),
    ],
)
def test_a_failed_call_takes_a_rolled_die_of_points_or_else_a_die_of_a_code(table, held, choice, left, codes):
    def ratings():
        return [rating(ana, name) for name in ("dexterity", "dodge", "control")]

    ana = table.character(control="5D", skills={"dodge": "4D+1"}, cp=held)
    move = call(table, ana, total=1, dice=Loaded(4), **choice)
    assert points(ana) == (left, 0, 1)
    assert ratings() == codes
    table.assert_books_balance()
    rounds.take_back_move(move, by=table.gm)
    assert points(ana) == (held, 0, 0)
    assert ratings() == ["3D", "4D+1", "5D"]


def test_a_call_cannot_put_a_code_under_2d_at_stake(table):
    with pytest.raises(Refusal, match="at least 2D"):
        call(table, table.character(control="1D+2"), forfeit="control")


def test_calls_before_the_first_adventure_get_no_harder(table):
    ana = jedi(table, 0)
    call(table, ana)
    rounds.end_round(ana, by=table.player)
    assert call(table, ana).rolls.last().difficulty == 8


def test_only_a_gm_takes_back_a_call_that_the_first_release_left_out_of_the_log(table):
    ana = jedi(table, 0)
    move = call(table, ana, total=23)
    move.rolls.all().delete()
    with refused(Code.NEEDS_GM):
        rounds.take_back(ana, move.pk, by=table.player)


def test_the_ledger_gives_a_day_as_the_calendar_now_counts_it(table, signed_in):
    ana = jedi(table, 0)
    table.downtime(2)
    table.downtime(10)
    darken(table, ana)
    undoing.undo(ana.entries.filter(kind=Entry.Kind.DOWNTIME).first(), by=table.gm)
    assert "day 11 (written as 13)" in signed_in(table.player).get(reverse("ledger", args=[ana.pk])).text
