import pytest
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.undo import undoing
from d6.checks import Check
from d6.circumstances import Opposed
from d6.dark_side import Lure
from d6.pools import Pool
from d6.power_rolls import GM_NUMBER
from d6.power_use import Use, usual_answers
from d6.wounds import Harm, Wound
from play.actors import actor_in
from play.models import Question, Roll
from play.moves import attacks, powers, rolling, rounds, turns, wounds
from powers.catalogue import built_in
from tests.d6.loaded_dice import Loaded
from tests.play.playing import JEDI, condition, points, put_up, roll, take_damage, up, use
from tests.refusals import refused

POWERS = built_in()
ONES = [1] * 20
FADES = "As Rage fades, it leaves %s of damage to resist."
THROW = "To hit someone with the object"


@pytest.fixture
def ana(table):
    return table.character(powers=list(POWERS), **JEDI)


def end_rounds(table, character, count=1):
    for _ in range(count):
        rounds.end_round(character, by=table.player)


def test_every_power_and_each_of_its_further_rolls_can_be_used(table):
    mighty = {"control": "40D", "sense": "40D", "alter": "40D", "mechanical": "40D", "strength": "40D", "fp": 9}
    light, dark = (table.character(powers=list(POWERS), fallen=fallen, **mighty) for fallen in (False, True))
    for power in POWERS.values():
        user = dark if power.dark_side_points or power.usable_by == "fallen only" else light
        actor = actor_in(user, condition(user))
        for purpose in ("", *(further.purpose for further in power.further_rolls)):
            blank = Use(power, purpose=purpose)
            if any(each.while_up for each in blank.rolls):
                raised = usual_answers(Use(power), actor, {})
                use(user, power.name, answers=raised, hours=2, numbers=dict.fromkeys(power.skills, 1))
            answers = {question.ask: 10 for question in blank.questions if isinstance(question, Opposed)}
            answers = usual_answers(blank, actor, answers | {GM_NUMBER.ask: 10})
            move = use(user, power.name, answers=answers, purpose=purpose, attribute="strength", hours=2)
            assert move.outcome[0] in (f"{blank.title} succeeds.", f"{blank.title} is up.")
            if not purpose:
                assert move.rolls.count() >= len(power.skills), power.name
                assert len(move.outcome) > 1 or not any(not table.purpose for table in power.results), power.name
            if condition(user).powers:
                powers.drop_power(user, power, by=table.player)


def test_skills_rolled_in_one_round_hinder_each_other_and_one_a_round_do_not(ana):
    hasty = use(ana, "Lightsaber Combat", *ONES)
    assert ([each.pool for each in hasty.rolls.all()], condition(ana).round) == ([Pool(5)] * 2, 1)
    patient = use(ana, "Lightsaber Combat", slowly=True)
    assert ([each.pool for each in patient.rolls.all()], condition(ana).round) == ([Pool(6)] * 2, 2)


@pytest.mark.parametrize(("setting", "numbers"), [("low", [11, 6]), ("middle", [13, 8]), ("top", [15, 10])])
def test_the_house_rule_picks_each_difficulty(table, ana, setting, numbers):
    table.house_rules(difficulty_number=setting)
    assert [each.difficulty for each in use(ana, "Lightsaber Combat").rolls.order_by("id")] == numbers


def test_the_gm_can_set_a_number_and_equalling_it_succeeds(ana):
    assert use(ana, "Resist Stun", numbers={"control": 19}).outcome == ["Resist Stun fails."]
    assert use(ana, "Resist Stun", numbers={"control": 18}).outcome[0] == "Resist Stun is up."


@pytest.mark.parametrize(("per_skill", "left"), [(True, 1), (False, 2)])
def test_a_power_kept_up_costs_dice_on_everything(table, ana, per_skill, left):
    table.house_rules(upkeep_per_skill=per_skill)
    put_up(ana, "Lightsaber Combat")
    assert roll(ana, "dodge").pool == Pool(left)


def test_the_actions_that_raised_a_power_are_not_charged_again_as_upkeep(table, ana):
    turns.declare(table.campaign, str(ana.pk), 3, by=table.player)
    use(ana, "Lightsaber Combat", totals={})
    assert roll(ana, "lightsaber").pool == Pool(3 + 6 - 2)


def test_no_point_goes_on_a_roll_that_its_power_no_longer_has(table, ana):
    move = use(ana, "Resist Stun", 2, 2, 2, 2, 2, 2)
    move.stake["terms"]["purpose"] = "To aim a parried bolt"
    move.save()
    with refused(Code.GONE):
        rolling.buy_a_die(ana, move.rolls.get().pk, by=table.player)


def test_a_character_point_can_turn_a_failure_into_a_success_and_undo_turns_it_back(table, ana):
    failed = use(ana, "Resist Stun", 2, 2, 2, 2, 2, 2)
    assert up(ana) == []
    bought = rolling.buy_a_die(ana, failed.rolls.get().pk, by=table.player, dice=Loaded(1))
    assert (up(ana), bought.outcome[0]) == (["Resist Stun"], "Resist Stun is up.")
    undoing.undo(bought.entry, by=table.gm)
    assert (up(ana), points(ana)) == ([], (10, 2, 0))


def test_concentration_serves_one_action(ana):
    assert use(ana, "Concentration", answers={"Your state of mind": "Calm"}).rolls.get().pool == Pool(5)
    assert [roll(ana, "blaster").pool for _ in range(2)] == [Pool(6), Pool(3)]


def test_enhance_attribute_wears_off_unless_character_points_prolong_it(table, ana):
    move = use(ana, "Enhance Attribute", totals={"control": 27}, attribute="dexterity")
    assert move.outcome[1:] == ["Attribute: +2D.", "Lasts: 2 rounds."]
    powers.prolong(ana, POWERS["Enhance Attribute"], by=table.player)
    end_rounds(table, ana, 2)
    assert roll(ana, "dodge").pool == Pool(5)
    end_rounds(table, ana)
    assert (roll(ana, "dodge").pool, up(ana), points(ana)) == (Pool(3), [], (9, 2, 0))


def test_combat_sense_lasts_ten_rounds(table, ana):
    put_up(ana, "Combat Sense")
    end_rounds(table, ana, 9)
    assert up(ana) == ["Combat Sense"]
    end_rounds(table, ana)
    assert up(ana) == []


def test_a_stun_drops_powers_but_for_those_with_terms_of_their_own(table, ana):
    put_up(ana, "Lightsaber Combat", "Control Breathing", "Control Pain")
    move = wounds.mark_harm(ana, Harm.STUNNED, by=table.player)
    assert move.outcome == ["Ana: stunned, dropped: Lightsaber Combat, roll again for Control Pain."]
    use(ana, "Control Pain", totals={"control": 1}, answers={"Your injury": "Stunned"})
    assert up(ana) == ["Control Breathing"]
    wounds.mark_harm(ana, Harm.INCAPACITATED, by=table.player)
    assert up(ana) == []


def test_resist_stun_ignores_a_stun_and_turns_a_knock_out_into_one(table, ana):
    put_up(ana, "Resist Stun", "Lightsaber Combat")
    wounds.mark_harm(ana, Harm.STUNNED, by=table.player)
    assert (condition(ana).stuns, len(up(ana))) == ((), 2)
    wounds.mark_harm(ana, Harm.KNOCKED_OUT, by=table.player)
    assert (condition(ana).stun_penalty, condition(ana).knocked_out, up(ana)) == (1, False, [])


def test_control_pain_lets_the_incapacitated_act(table, ana):
    wounds.mark_harm(ana, Harm.INCAPACITATED, by=table.player)
    with refused(Code.CANNOT_ACT, "incapacitated, and cannot act"):
        use(ana, "Resist Stun")
    use(ana, "Control Pain", answers={"Your injury": "Incapacitated"})
    end_rounds(table, ana)
    assert roll(ana, "dodge").pool == Pool(2)


def test_emptiness_is_a_trance_with_a_bonus_after_it_that_the_calendar_ends(table, ana):
    use(ana, "Emptiness", hours=5)
    with pytest.raises(Refusal, match="deep in Emptiness"):
        roll(ana, "dodge")
    use(ana, "Emptiness", purpose="To come out")
    assert use(ana, "Resist Stun").rolls.get().pool == Pool(6, 6)
    table.downtime(1)
    assert up(ana) == []


def test_rage_is_for_the_fallen_and_emptiness_is_not(table, ana):
    sith = table.character("Sith", powers=["Rage", "Emptiness"], fallen=True, **JEDI)
    with pytest.raises(Refusal, match="Only those who have fallen"):
        use(ana, "Rage", hours=1)
    with pytest.raises(Refusal, match="cannot use Emptiness"):
        use(sith, "Emptiness", hours=1)
    with refused(Code.NOT_LEARNED, "hasn't learned Telekinesis"):
        put_up(sith, "Telekinesis")
    use(sith, "Rage", hours=7)
    powers.come_out(sith, POWERS["Rage"], by=table.player)
    assert powers.drop_power(sith, POWERS["Rage"], by=table.player).outcome == [FADES % "3D"]
    assert condition(sith).backlash_due == Pool(3)
    assert points(sith) == (11, 2, 1)


def test_reduce_injury_takes_its_force_point_only_on_success_and_undo_brings_the_injury_back(table, ana):
    wounds.mark_harm(ana, Harm.KILLED, by=table.player)
    use(ana, "Reduce Injury", answers={"Your injury": "Killed"})
    assert (condition(ana).wound, points(ana)) == (Wound.KILLED, (10, 2, 0))
    saved = use(ana, "Reduce Injury", *[5] * 6, answers={"Your injury": "Killed"})
    assert (condition(ana).wound, points(ana)) == (Wound.WOUNDED, (10, 1, 0))
    rolling.buy_a_die(ana, saved.rolls.get().pk, by=table.player)
    assert points(ana) == (9, 1, 0)
    undoing.undo(saved.entry, by=table.gm)
    assert (condition(ana).wound, points(ana)) == (Wound.KILLED, (10, 2, 0))


def test_force_lightning_costs_a_dark_side_point_even_in_failure_and_does_half_of_alter(table):
    answers = {"Proximity": "Touching", "The target's roll": 5}
    ana = table.character(powers=["Force Lightning"], control="9D", alter="5D")
    struck = use(ana, "Force Lightning", answers=answers)
    assert (struck.outcome[1], struck.rolls.first().pool) == ("It does 2D of damage.", Pool(2))
    use(ana, "Force Lightning", *ONES, answers=answers, lure=Lure.REFUSED)
    assert points(ana) == (0, 0, 2)
    with refused(Code.INVALID):
        put_up(ana, "Force Lightning")


def test_damage_that_a_bought_die_brought_about_goes_back_with_it(table):
    ana = table.character(powers=["Force Lightning"], control="9D", alter="5D", cp=1)
    missed = use(ana, "Force Lightning", answers={"Proximity": "Touching", "The target's roll": 13})
    bought = rolling.buy_a_die(ana, missed.rolls.first().pk, by=table.player)
    assert Roll.objects.first().label == "Force Lightning damage"
    rounds.take_back(ana, bought.pk, by=table.player)
    assert [each.taken_back for each in Roll.objects.all()] == [True, False, False]


def test_a_conditional_dark_side_point_is_put_to_the_gm_for_each_use(table, ana):
    answers = {"Weight": "Up to 10 kg", "Its path": "Straight", "Proximity": "In sight"}
    use(ana, "Telekinesis", answers=answers)
    for _ in range(2):
        use(ana, "Telekinesis", purpose=THROW)
    assert points(ana)[2] == 0
    for question in Question.objects.open():
        question.answer(True, by=table.gm)
    assert points(ana)[2] == 2


@pytest.mark.parametrize(("slowly", "dice"), [(False, [4, 4]), (True, [9, 6])])
def test_concentration_serves_one_skill_of_a_power_and_is_an_action_itself(ana, slowly, dice):
    use(ana, "Concentration", answers={"Your state of mind": "Calm"})
    assert [each.pool.dice for each in use(ana, "Lightsaber Combat", slowly=slowly).rolls.order_by("id")] == dice


@pytest.mark.parametrize("name", ["Lesser Force Shield", "Greater Force Shield"])
def test_a_force_shield_stops_only_what_armor_does(table, ana, name):
    use(ana, name, totals={})
    physical, other = (rolling.roll(ana, Check.resisting(kind), by=table.player).pool for kind in ("physical", ""))
    assert physical.dice > other.dice == 3


def test_a_power_lost_in_the_round_that_raised_it_has_still_taken_its_actions(table, ana):
    use(ana, "Lightsaber Combat", totals={})
    powers.drop_power(ana, POWERS["Lightsaber Combat"], by=table.player)
    assert roll(ana, "dodge").pool == Pool(1)
    use(ana, "Lightsaber Combat", totals={})
    end_rounds(table, ana)
    powers.drop_power(ana, POWERS["Lightsaber Combat"], by=table.player)
    assert roll(ana, "dodge").pool == Pool(3)


def test_rage_ends_on_a_failed_roll_to_stay_and_a_second_one_brings_the_first_ones_backlash(table):
    sith, stay = table.character(powers=["Rage"], fallen=True, **JEDI), "Every four hours, to stay in the trance"
    use(sith, "Rage", hours=12)
    use(sith, "Rage", purpose=stay)
    assert condition(sith).powers[0].in_trance
    assert "The trance ends." in use(sith, "Rage", *ONES, purpose=stay).outcome
    assert not condition(sith).powers[0].in_trance
    assert FADES % "6D" in use(sith, "Rage", hours=1).outcome
    assert condition(sith).backlash_due == Pool(6)


def test_a_backlash_outlasts_the_calendar_and_is_resisted_once_like_any_hit(table, signed_in):
    sith, player = table.character(powers=["Rage"], fallen=True, **JEDI), signed_in(table.player)
    use(sith, "Rage", hours=8)
    table.downtime(1)
    table.downtime(1)
    assert "Resist the backlash" in player.get(sith.get_absolute_url()).text
    assert 'name="damage" value="4D"' in player.get(reverse("wounds", args=[sith.pk])).text

    def resist():
        return take_damage(sith, Pool(4), by=table.player, is_backlash=True, dice=Loaded(3, 3, 3, 3, 2, 2, 3))

    rounds.take_back(sith, resist().pk, by=table.player)
    assert (condition(sith).backlash_due, condition(sith).wound) == (Pool(4), Wound.UNHURT)
    hit = resist()
    assert hit.outcome == ["Ana: wounded (damage 12 against 7)."]
    attacks.buy_a_die(hit, "0.0 resist", by=table.player, dice=Loaded(5))
    assert (condition(sith).backlashes, condition(sith).wound) == ((), Wound.UNHURT)
    with refused(Code.ALREADY_DONE):
        resist()


@pytest.mark.parametrize(("target", "dice"), [("character", 5), ("speeder", 3), ("walker", 3)])
def test_a_thrown_object_rolls_the_damage_of_what_was_lifted_at_its_scale(ana, target, dice):
    lifted = use(ana, "Telekinesis", answers={"Weight": "Up to 1 tonne"}, numbers={"alter": 1})
    missed = use(ana, "Telekinesis", *ONES, purpose=THROW)
    hit = use(ana, "Telekinesis", purpose=THROW, target_scale=target)
    assert (lifted.rolls.count(), missed.rolls.count()) == (1, 1)
    assert (hit.rolls.first().label, hit.rolls.first().pool) == ("Telekinesis damage", Pool(dice))
    assert "Damage: 3D speeder-scale." in hit.outcome


def test_the_throw_asks_the_weight_of_an_object_that_was_lifted_with_real_dice(table, ana, signed_in):
    put_up(ana, "Telekinesis")
    player, url = signed_in(table.player), reverse("use_power", args=[ana.pk, "telekinesis"], query={"purpose": THROW})
    assert "4D · Up to 100 kg" in player.get(url).text
    player.post(url, {"ask_0": "Up to 100 kg", "modifier": "+10"})
    assert (Roll.objects.first().label, Roll.objects.first().pool) == ("Telekinesis damage", Pool(4))


def test_a_bought_die_that_reaches_a_higher_row_adds_only_the_damage_gained(table, ana):
    pushed = use(ana, "Force Push", numbers={"alter": 13})
    rolling.buy_a_die(ana, pushed.rolls.last().pk, by=table.player, dice=Loaded(1))
    rolling.buy_a_die(ana, pushed.rolls.last().pk, by=table.player, dice=Loaded(1))
    damage = [(each.label, each.pool) for each in Roll.objects.order_by("id")[1:]]
    assert damage == [("Force Push damage", Pool(2)), ("more Force Push damage", Pool(1))]
