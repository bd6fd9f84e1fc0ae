"""What one part of play sets off in another: the sheet, the fight, the ships and the adventure's end."""

import pytest
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.models import Currency, Entry
from characters.training import used_skills
from characters.undo import undoing
from d6.checks import INITIATIVE
from d6.dark_side import Deed, Lure
from d6.wounds import Harm
from play import fights
from play.models import Fight, Question
from play.moves import dark_side, rolling, rounds, wounds
from powers.catalogue import built_in
from tests.cast import fresh
from tests.d6.loaded_dice import Loaded
from tests.play.playing import JEDI, points, put_up, roll, use
from tests.refusals import refused

HIT = "To hit someone with the object"


@pytest.fixture
def ana(table):
    return table.character(powers=["Telekinesis", "Control Pain", "Resist Stun"], strength="2D", **JEDI)


@pytest.fixture
def read(table, client):
    client.force_login(table.gm)
    return lambda route, *args, **query: client.get(reverse(route, args=args, query=query)).text


def test_telekinesis_warns_and_asks_on_the_attack_even_if_it_misses_and_not_on_the_lift(ana, read):
    with refused(Code.NOT_RUNNING):
        use(ana, "Telekinesis", purpose=HIT)
    put_up(ana, "Telekinesis")
    lift, attack = (read("use_power", ana.pk, "telekinesis", purpose=purpose) for purpose in ("", HIT))
    assert ["GM will be asked" in page for page in (lift, attack)] == [False, True]
    assert "is up already" in lift
    assert not Question.objects.exists()
    use(ana, "Telekinesis", purpose=HIT, totals={"control": 1})
    assert "You attack someone" in Question.objects.get().text


def test_a_condition_can_belong_to_several_rolls():
    (risk,) = built_in().find("Feed on the Dark Side").dark_side_risks
    assert risk.purposes == ("", "Each round after the first")


def test_initiative_from_the_sheet_enters_the_fight_once_and_never_in_secret(table, ana, client):
    place = fights.start(table.campaign, by=table.gm).combatants.get()
    client.force_login(table.player)
    rolling.roll(ana, INITIATIVE, by=table.gm, secret=True)
    assert "Fight: round 1" in client.get(ana.get_absolute_url()).text
    assert fresh(place).initiative is None
    for face in (2, 5):
        made = rolling.roll(ana, INITIATIVE, by=table.player, dice=Loaded(face, face, face))
    assert (fresh(place).initiative, made.round) == (6, 1)
    assert "to act" in client.get(ana.get_absolute_url()).text


def test_a_fight_and_the_price_of_calling_again_end_with_the_adventure(table, ana):
    table.calendar.start_adventure(by=table.gm)
    fights.start(table.campaign, by=table.gm)
    dark_side.call_on_the_dark_side(ana, by=table.player, using="control", means_harm=True)
    table.calendar.end_adventure(by=table.gm)
    assert not Fight.objects.exists()
    assert dark_side.difficulties_of_a_call(ana, ana.sheet())[True] == 8


@pytest.mark.parametrize("rolled", [False, True])
def test_an_open_fall_is_listed_at_the_adventures_end_and_holds_atonement_up(table, ana, read, rolled):
    table.calendar.start_adventure(by=table.gm)
    Entry.objects.adjust(ana, {Currency.DSP: 2}, by=table.gm, reason="Anger.")
    dark_side.atone(ana, by=table.player)
    if rolled:
        Question.objects.get().roll_to_fall(by=table.player, face=1)
    assert "Ana reached 2 DSP" in read("end_adventure", table.campaign.pk)
    table.calendar.end_adventure(by=table.gm, downtime=45)
    assert points(ana)[2] == 2
    Question.objects.get().answer(False, by=table.gm)
    table.downtime(1)
    assert points(ana)[2] == 1


def test_each_spent_force_point_shows_its_adventure_its_day_and_its_rolls(table, ana, read):
    table.calendar.start_adventure(by=table.gm)
    old = rolling.spend_force_point(ana, by=table.player).entry
    dodge = roll(ana, "dodge")
    table.calendar.end_adventure(by=table.gm, deeds={old: Deed.HEROIC}, took=3)
    undoing.undo(ana.entries.get(kind=Entry.Kind.SETTLEMENT), by=table.gm)
    table.calendar.start_adventure(by=table.gm)
    roll(ana, "search")
    rolling.spend_force_point(ana, by=table.player)
    shot = roll(ana, "blaster")
    rounds.end_round(ana, by=table.player)
    roll(ana, "search")
    page = read("end_adventure", table.campaign.pk)
    assert f"An old one, still unsettled. Adventure 1, day {old.day}. Rolled under it: dodge {dodge.total}." in page
    assert f">Adventure 2, day {old.day + 3}. Rolled under it: blaster {shot.total}." in page


def test_a_pool_under_one_die_has_its_reason_in_place_of_the_button(ana, read):
    page = read("use_power", ana.pk, "telekinesis", actions=9, ask_0="Up to 1 kg", ask_1="Straight", ask_2="In sight")
    assert ("cannot be rolled" in page, "Roll for it" in page) == (True, False)
    assert "Roll −" not in read("roll", ana.pk, what="skill:dodge", actions=9)


def test_the_unconscious_are_told_where_to_come_round(table, ana, read):
    wounds.mark_harm(ana, Harm.KNOCKED_OUT, by=table.player)
    with pytest.raises(Refusal, match=r"Come round.*Damage and healing"):
        roll(ana, "dodge")
    assert "Come round" in read("wounds", ana.pk)


def test_control_pain_keeps_its_user_awake_through_stuns_and_says_so(table, ana, read):
    put_up(ana, "Control Pain")
    rounds.end_round(ana, by=table.player)
    for _ in range(2):
        move = wounds.mark_harm(ana, Harm.STUNNED, by=table.player)
    assert "only if the power that holds off the pain drops" in move.outcome[0]
    assert "awake while the pain is held off" in read("wounds", ana.pk)
    use(ana, "Control Pain", answers={"Your injury": "Stunned"}, totals={"control": 1})
    assert ">unconscious<" in read("wounds", ana.pk)


def test_the_odds_of_refusing_show_the_raised_numbers(table, read):
    page = read("roll", table.character(dsp=1, **JEDI).pk, what="force:control")
    assert [f"<dt>Easy <strong>{number}<" in page for number in (8, 13)] == [True, True]


def test_a_conditional_point_of_the_power_itself_is_asked_when_it_is_raised(table):
    use(table.character(powers=["Life Bond"], **JEDI), "Life Bond", numbers={"sense": 1})
    assert "Your partner" in Question.objects.get().text


def test_the_gm_is_told_which_roll_the_lure_was_accepted_on(table, ana):
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger")
    use(ana, "Resist Stun", lure=Lure.ACCEPTED)
    assert "Resist Stun" in Question.objects.get(kind=Question.Kind.LURE).text


def test_force_points_spent_before_a_redemption_do_not_come_back(table, ana):
    rolling.spend_force_point(ana, by=table.player)
    dark_side.declare_fallen(ana, by=table.gm)
    assert len(table.calendar.unsettled_force_points()) == 1
    dark_side.redeem(ana, by=table.gm)
    assert table.calendar.unsettled_force_points() == []


def test_a_death_roll_says_whether_it_can_fail_yet(table, ana, read):
    wounds.mark_harm(ana, Harm.MORTALLY_WOUNDED, by=table.gm)
    deadly = []
    for _ in range(3):
        rounds.end_round(ana, by=table.player)
        deadly.append("is death" in read("wounds", ana.pk))
        wounds.death_roll(ana, by=table.player, total=12)
    assert deadly == [False, False, True]


def test_skills_rolled_openly_in_an_adventure_are_ticked_as_used_when_it_ends(table):
    bo = table.character("Bo", skills={"blaster: blaster rifle": "5D"}, **JEDI)
    roll(bo, "swimming")
    table.calendar.start_adventure(by=table.gm)
    used_skills.tick_used(bo, "bargain", by=table.player)
    for skill in ("dodge", "dodge", "blaster: blaster rifle"):
        roll(bo, skill)
    rolling.roll(bo, INITIATIVE, by=table.player)
    rounds.take_back(bo, roll(bo, "con").move_id, by=table.player)
    roll(bo, "search", by=table.gm, secret=True)
    table.calendar.end_adventure(by=table.gm)
    assert fresh(bo).used_skills == ["bargain", "blaster: blaster rifle", "dodge"]


def test_the_gm_is_asked_to_retire_a_teacher_who_is_killed(table, read):
    master = table.teacher()
    retire = reverse("retire", args=[master.pk])
    assert retire not in read("screen", table.campaign.pk)
    wounds.mark_harm(master, Harm.KILLED, by=table.gm)
    pages = [read("screen", table.campaign.pk), read("wounds", master.pk), read("sheet", master.pk)]
    assert [retire in page for page in pages] == [True] * 3


def test_a_call_says_what_it_cost_to_the_player_and_to_the_gm(table, ana, read):
    call = dark_side.call_on_the_dark_side(
        ana, by=table.player, using="control", means_harm=True, total=1, dice=Loaded(4)
    )
    assert call.outcome == [
        "The dark side is silent.",
        "It takes 4 CP.",
        "The call brings a Dark Side Point, which makes 1.",
    ]
    assert "Ana gained 1 DSP, and has 1: Called on the dark side." in read("inbox", table.campaign.pk)


def test_a_fall_goes_from_the_lure_to_the_gms_word_by_the_sheets_buttons(table, signed_in):
    bo, gm, player = (
        table.character("Bo", powers=["Resist Stun"], dsp=2, **JEDI),
        *map(signed_in, (table.gm, table.player)),
    )
    use(bo, "Resist Stun", lure=Lure.ACCEPTED)
    for who, label, route, data in [
        (gm, "Give 1 DSP", "answer_question", {"answer": "yes"}),
        (player, "Roll to fall", "roll_to_fall", {"face": 2}),
        (gm, "Confirm the fall", "answer_question", {"answer": "yes"}),
    ]:
        assert label in who.get(bo.get_absolute_url()).text
        who.post(reverse(route, args=[Question.objects.open().get().pk]), data)
    assert fresh(bo).sheet().fallen


def test_downtime_waits_for_the_end_of_a_fight_and_an_adventures_end_warns_of_it(table, signed_in):
    table.character()
    fights.start(table.campaign, by=table.gm)
    with refused(Code.UNSETTLED):
        table.downtime(3)
    assert (Fight.objects.count(), fresh(table.campaign).day) == (1, 1)
    table.calendar.start_adventure(by=table.gm)
    assert (
        "A fight is still running" in signed_in(table.gm).get(reverse("end_adventure", args=[table.campaign.pk])).text
    )
    table.calendar.end_adventure(by=table.gm, downtime=3)
    assert not Fight.objects.exists()


@pytest.mark.parametrize("what", ["adventure", "fight"])
def test_a_players_last_move_lapses_at_the_start_of(table, what):
    move = rolling.roll(ana := table.character(), INITIATIVE, by=table.player)
    table.calendar.start_adventure(by=table.gm) if what == "adventure" else fights.start(table.campaign, by=table.gm)
    with refused(Code.TOO_LATE):
        rounds.take_back(ana, move.pk, by=table.player)
