"""Someone who is killed gets nothing and teaches nobody, until they are alive again."""

from django.urls import reverse

from campaigns.refusal import Code
from characters.models import Apprenticeship, Currency, Entry
from characters.party.inbox import inbox_count
from d6.scripts import Hit
from d6.wounds import Harm, Wound
from play import fights
from play.moves import attacks, dark_side, rounds, turns, wounds
from tests.api.bots import Bot
from tests.cast import cp, fresh, pip, rating
from tests.d6.loaded_dice import Loaded
from tests.play.fighting import end_round, enter, members, state, trooper
from tests.refusals import refused


def kill(table, character):
    return wounds.set_wound(character, Wound.KILLED, by=table.gm)


def test_the_dead_get_no_points_credits_or_days_and_do_not_atone(table, signed_in):
    ana, bo = table.character(dsp=1), table.character("Bo")
    dark_side.atone(ana, by=table.player)
    kill(table, ana)
    table.calendar.start_adventure(by=table.gm)
    gm, url = signed_in(table.gm), reverse("end_adventure", args=[table.campaign.pk])
    assert "The dead get no award." in gm.get(url).text
    before = ana.balances()
    gm.post(url, {"everyone": 5, "credits": 100, "downtime": 50})
    assert cp(bo) == 5
    assert ana.balances() == before
    with refused(Code.DEAD, "Ana is dead"):
        table.award({ana: 5})


def test_the_dead_are_offered_no_training(table, signed_in):
    ana, player = table.character(cp=20), signed_in(table.player)
    offers = ("What next", "Every price")
    assert all(offer in player.get(ana.training_url).text for offer in offers)
    kill(table, ana)
    page = player.get(ana.training_url).text
    assert "Ana is dead" in page
    assert not any(offer in page for offer in offers)


def test_no_day_is_forecast_for_the_training_of_the_dead(table, signed_in):
    ana, gm = table.character(control="3D", cp=20), signed_in(table.gm)
    table.approved(ana, pip("control"), table.teacher(ana))
    pages = (ana.training_url, table.campaign.get_absolute_url())
    assert all("ends day" in gm.get(page).text for page in pages)
    kill(table, ana)
    assert not any("ends day" in gm.get(page).text for page in pages)
    assert "Ana is dead" in gm.get(reverse("train", args=[ana.pk]), follow=True).text


def test_a_withheld_award_is_not_paid_to_the_dead(table):
    ana = table.character(dsp=3)
    Entry.objects.adjust(ana, {Currency.DSP: 1}, by=table.gm, reason="Anger.")
    table.award({ana: 5})
    kill(table, ana)
    ana.questions.get().answer(False, by=table.gm)
    assert cp(ana) == 0
    wounds.set_wound(ana, Wound.WOUNDED, by=table.gm)
    assert cp(ana) == 5


def test_a_lesson_waits_while_its_teacher_is_dead_and_goes_on_if_they_are_saved(table):
    ana = table.character(control="2D", cp=10)
    master = table.teacher(ana)
    table.approved(ana, pip("control", "Concentration"), master)
    death = kill(table, master)
    assert "Master Oren no longer teaches Ana" in table.news(table.player)[0]
    with refused(Code.DEAD, "Master Oren is dead"):
        Apprenticeship.objects.arrange(teacher=master, student=table.character("Bo"), by=table.gm)
    rounds.take_back(master, death.pk, by=table.gm)
    kill(table, master)
    table.downtime(30)
    assert rating(ana, "control") == "2D"
    wounds.set_wound(master, Wound.WOUNDED, by=table.gm)
    assert rating(ana, "control") == "2D+1"


def test_the_apis_award_to_everyone_passes_over_the_dead(table):
    ana, _ = table.character(), table.character("Bo")
    kill(table, ana)
    assert Bot(table.gm).do(f"/campaigns/{table.campaign.pk}/awards", everyone=5)["text"] == "Awarded Bo 5 CP."


def test_the_dead_do_not_train_until_they_are_saved(table):
    ana = table.character(control="2D", cp=20)
    asked = table.ask(ana, pip("control"))
    table.downtime(30)
    kill(table, ana)
    with refused(Code.DEAD):
        asked.approve(by=table.gm)
    with refused(Code.DEAD):
        table.ask(ana, pip("control"))
    assert inbox_count(fresh(table.campaign).member(table.gm)) == 0
    table.house_rules(automatic_approval=True)
    table.downtime(1)
    assert rating(ana, "control") == "2D"
    wounds.set_wound(ana, Wound.WOUNDED, by=table.gm)
    assert rating(ana, "control") == "2D+1"


def test_a_student_reads_why_the_lesson_waits(table, signed_in):
    ana = table.character(control="2D", cp=10)
    master, player = table.teacher(ana), signed_in(table.player)
    lesson = table.approved(ana, pip("control", "Concentration"), master)
    player.get(lesson.get_absolute_url())
    kill(table, master)
    assert "teach any more" in player.get(lesson.get_absolute_url()).text


def test_the_party_page_calls_nothing_of_the_dead_idle(table, signed_in):
    ana, gm, party = table.character(cp=10), signed_in(table.gm), table.campaign.get_absolute_url()
    assert "lying idle" in gm.get(party).text
    kill(table, ana)
    assert "lying idle" not in gm.get(party).text


def test_the_queue_of_the_dead_has_no_buttons(table, signed_in):
    ana, player = table.character(control="2D", cp=10), signed_in(table.player)
    table.approved(ana, pip("control"))
    assert "Pause" in player.get(ana.training_url).text
    kill(table, ana)
    assert "Pause" not in player.get(ana.training_url).text


def test_the_dead_are_offered_no_attack_and_no_points_to_spend(table, signed_in):
    ana, player, buttons = table.character(), signed_in(table.player), ('id="attack"', 'id="spend-cp"', 'id="spend-fp"')
    fights.start(table.campaign, by=table.gm)
    page = player.get(ana.get_absolute_url()).text
    assert all(button in page for button in buttons)
    kill(table, ana)
    page = player.get(ana.get_absolute_url()).text
    assert [button for button in buttons if button in page] == []


def test_a_dying_squad_member_makes_death_rolls_until_one_fails(table, signed_in):
    squad = enter(table, trooper(table), 2)
    dying = members(table, squad)[1]
    attacks.deal(table.campaign, Hit(dying, harm=Harm.MORTALLY_WOUNDED), by=table.gm)
    wounds_after = []
    for _ in range(3):
        end_round(table)
        screen = signed_in(table.gm).get(reverse("screen", args=[table.campaign.pk]), {"chosen": squad.key})
        assert reverse("death_rolls", args=[table.campaign.pk]) in screen.text
        move = turns.death_rolls(table.campaign, squad.key, by=table.gm, dice=Loaded(1, 1))
        wounds_after.append(state(table, dying).wound)
    assert wounds_after == [Wound.MORTALLY_WOUNDED, Wound.MORTALLY_WOUNDED, Wound.KILLED]
    rounds.take_back_move(move, by=table.gm)
    assert state(table, dying).death_roll_due == 3
    assert move.rolls.get().taken_back
