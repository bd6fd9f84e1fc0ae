from dataclasses import replace
from fractions import Fraction

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.models import Campaign
from campaigns.refusal import Code, Refusal
from characters.creation.copying import copy_character
from characters.models import Currency, Entry, Training, Weapon
from characters.rules.rulebook import default_rulebook
from characters.training.models import Override, is_stuck
from characters.undo import undoing
from d6.gear import parse_damage
from d6.training import Advance, Rule, Step, quote
from d6.training.lightsaber import Attempt
from d6.training.steps import Blade
from powers import gear_tables
from tests.api.bots import Bot, reasons
from tests.cast import days, fresh, lightsaber, ready_to_roll, sheet
from tests.d6.loaded_dice import Loaded
from tests.exchange.archive.scenes import brought_in, exported_character
from tests.refusals import refused

REPAIR = {"lightsaber repair/engineering": "4D"}


@pytest.fixture
def ana(table):
    return table.character(skills=REPAIR, credits=500)


@pytest.fixture
def dawn(table, ana):
    ready_to_roll(table, ana).roll_for_it(by=table.gm, totals=[25])
    return ana.weapons.get()


def improvement(weapon):
    return Step(Advance.BLADE, weapon.name)


def improved(table, weapon, total=40):
    training = ready_to_roll(table, weapon.character, improvement(weapon), weapon=weapon)
    training.roll_for_it(by=table.gm, totals=[total])
    return training


def carried(character):
    return [f"{weapon} {weapon.damage}" for weapon in character.weapons.all()]


def credits(character):
    return character.balances()[Currency.CREDITS]


def outcome(training):
    return training.entries.get(kind__in=["gain", "failed_roll"])


@pytest.mark.parametrize(("months", "level"), [(1, "Very Difficult"), (2, "Difficult"), (3, "Moderate"), (4, "Easy")])
def test_each_month_of_work_makes_the_roll_a_level_easier(months, level):
    step, book = lightsaber(months=months), default_rulebook()
    assert quote(step, sheet(), None, book).price == f"0 CP, {35 * months} days"
    assert Attempt.at(step, sheet(), book).level.label == level


@pytest.mark.parametrize(("short", "first"), [(False, 15), (True, 12)])
def test_each_pip_is_a_level_harder_and_five_are_the_most(short, first):
    steps = [Step(Advance.BLADE, "Dawn", blade=Blade(short=short, damage=first + pips)) for pips in range(6)]
    levels = [Attempt.at(step, sheet(), default_rulebook()).level.label for step in steps[:5]]
    assert levels == ["Easy", "Moderate", "Difficult", "Very Difficult", "Heroic"]
    assert [quote(step, sheet(), None, default_rulebook()).allowed for step in steps] == [True] * 5 + [False]


def test_the_roll_has_a_species_bonus_and_its_pips_do_not_carry():
    skills = {"lightsaber repair/engineering": "3D+2", "civil/industrial engineering": "1D+1"}
    attempt = Attempt.at(lightsaber(), sheet(species="Verpine", skills=skills), default_rulebook())
    assert "engineering 6D+3 against" in str(attempt)


def test_the_untrained_roll_their_technical_and_the_odds_are_exact():
    attempt = Attempt.at(lightsaber(months=4), sheet(technical="1D"), default_rulebook())
    assert attempt.difficulty == 8
    assert attempt.chance == Fraction(1, 6) * Fraction(5, 6)  # a 6, and then anything but a 1


@pytest.mark.parametrize(
    ("step", "fault"),
    [
        (lightsaber(" "), "Name the lightsaber"),
        (lightsaber("x" * 101), "up to 100"),
        (lightsaber(colour="plaid"), "A blade is blue"),
        (lightsaber(months=5), "1 to 4 months"),
        (replace(lightsaber(), rush=1), "can't be rushed"),
        (Step(Advance.BLADE, "Dusk"), "carries no lightsaber"),
    ],
)
def test_no_plea_gets_a_senseless_design_through(table, ana, step, fault):
    with pytest.raises(Refusal, match=fault):
        table.ask(ana, step, exception="Please")


def test_it_is_approved_fed_and_rolled_and_ends_as_a_weapon(table, ana):
    training = table.ask(ana, lightsaber("Ember", "orange", months=3, short=True))
    training.approve(by=table.gm, parts=200)
    table.downtime(104)
    with refused(Code.TOO_SOON):
        training.roll_for_it(by=table.player)
    table.downtime(1)
    assert list(Training.objects.filter(is_stuck())) == [training]
    with pytest.raises(PermissionDenied):
        training.roll_for_it(by=table.player, totals=[40])

    news = training.roll_for_it(by=table.player, dice=Loaded(3, 3, 3, 4))
    assert news == "Rolled 13 against 13, Moderate. Ember ignites, and does 4D."
    assert carried(ana) == ["Ember 4D"]
    assert ana.weapons.get().colour == "orange"
    assert ana.weapons.get().get_difficulty_display() == "Moderate"
    assert credits(ana) == 300


def test_a_failure_loses_the_days_and_nothing_else(table, ana):
    training = table.ask(ana, lightsaber())
    training.approve(by=table.gm, parts=200)
    table.downtime(40)
    training.roll_for_it(by=table.gm, totals=[24])
    assert training.state == "failed"
    assert carried(ana) == []
    assert credits(ana) == 500
    assert days(ana) == 5


def test_the_parts_must_be_affordable_and_come_back_once(table, ana):
    with refused(Code.NEEDS_GM):
        table.ask(ana, lightsaber(), parts=1)
    training = table.ask(ana, lightsaber())
    with pytest.raises(Refusal, match="has 500 of the 501 credits"):
        training.approve(by=table.gm, parts=501)
    training.approve(by=table.gm, parts=500)
    assert credits(copy_character(ana, table.campaign, by=table.gm)) == 500
    training.cancel(by=table.player)
    assert credits(ana) == 500
    undoing.undo(training.entries.get(kind="refund"), by=table.gm)
    assert credits(ana) == 0


def test_undoing_credits_spares_a_failed_try_whose_parts_came_back(table, ana):
    slip = Entry.objects.move_credits(ana, 1000, by=table.player)
    training = table.ask(ana, lightsaber())
    training.approve(by=table.gm, parts=800)
    table.downtime(training.days)
    training.roll_for_it(by=table.gm, totals=[3])
    spent = Entry.objects.move_credits(ana, -900, by=table.player)
    assert undoing.undo(slip, by=table.gm) == [slip, spent]
    assert (fresh(training).state, credits(ana), days(ana)) == ("failed", 500, 0)


def test_undoing_a_pip_takes_the_later_ones_and_puts_the_damage_back(table, ana, dawn):
    _, second, _ = (improved(table, dawn) for _ in range(3))
    dawn.change({"name": "Dusk"}, by=table.player)
    undoing.preview(outcome(second), by=table.gm)
    assert carried(ana) == ["Dusk 6D"]
    undoing.undo(outcome(second), by=table.gm)
    assert carried(ana) == ["Dusk 5D+1"]
    assert days(ana) == 70


def test_undoing_the_days_takes_the_weapon_and_all_the_work_on_it(table, ana, dawn):
    done, failed = improved(table, dawn), improved(table, dawn, total=1)
    under_way = table.approved(ana, improvement(dawn), weapon=dawn)
    first_days = ana.entries.filter(kind=Entry.Kind.ADJUSTMENT).first()
    assert "waits for approval again" in " ".join(undoing.preview(first_days, by=table.gm).afterwards)
    undoing.undo(first_days, by=table.gm)
    assert carried(ana) == []
    assert [fresh(step).state for step in (done, failed, under_way)] == ["undone", "undone", "pending"]


def test_one_that_was_not_built_here_counts_from_its_damage(table, ana):
    heirloom = Weapon(character=ana, **gear_tables.weapons()["Lightsaber"] | {"damage": parse_damage("5D+2")})
    heirloom.add(by=table.player)
    assert outcome(improved(table, heirloom)).reason == "Rolled 40 against 18, Difficult."
    assert carried(ana) == ["Lightsaber 6D"]


def test_a_pip_waits_for_the_one_before_and_goes_back_if_its_weapon_does(table, ana, dawn):
    training = table.approved(ana, improvement(dawn), weapon=dawn)
    with refused(Code.UNSETTLED):
        table.ask(ana, improvement(dawn), weapon=dawn)
    dawn.change({"damage": parse_damage("6D")}, by=table.player)
    assert fresh(training).note == "It was bought from Dawn's damage 5D, and would now start from 6D."
    training.approve(by=table.gm)
    dawn.remove(by=table.player)
    assert fresh(training).note == "Ana carries no lightsaber called “Dawn”."


def test_nobody_improves_the_weapon_of_another(table, dawn):
    with refused(Rule.NO_WEAPON):
        table.ask(table.character("Bo", by=table.other), improvement(dawn), weapon=dawn)


def test_it_can_still_be_undone_in_another_campaign(table, ana, dawn):
    improved(table, dawn)
    elsewhere = Campaign.objects.start(by=table.gm, name="Elsewhere")
    arrived = brought_in(exported_character(ana, table.player), elsewhere, by=table.gm, gm=table.gm)
    assert arrived.weapons.get().colour == "blue"
    undoing.undo(arrived.entries.filter(kind="gain").last(), by=table.gm)
    assert carried(arrived) == ["Dawn 5D"]
    assert carried(ana) == ["Dawn 5D+1"]


def test_the_pages_from_the_design_to_real_dice(table, ana, signed_in):
    player, gm, url = signed_in(table.player), signed_in(table.gm), reverse("build_lightsaber", args=[ana.pk])
    assert "Very Difficult" in player.get(url).text
    assert player.post(url, {"name": "Dawn", "colour": "red", "months": 9}).status_code == 422
    player.post(url, {"name": "Dawn", "colour": "red", "months": 2})
    pk = (training := ana.trainings.get()).pk
    assert "4D against Difficult (18)" in gm.get(reverse("inbox", args=[table.campaign.pk])).text
    approve, answer = reverse("approve", args=[table.campaign.pk]), {"approve": pk, f"{pk}-revision": 0}
    assert "price of the parts" in gm.post(approve, answer | {f"{pk}-parts": "lots"}, follow=True).text
    gm.post(approve, answer | {f"{pk}-parts": "120"})
    table.downtime(70)
    assert "Or enter real dice" in gm.get(training.get_absolute_url()).text
    gm.post(reverse("enter_step_roll", args=[pk]), {"roll-players_total": 18})
    assert "red blade" in player.get(reverse("gear", args=[ana.pk])).text
    assert credits(ana) == 380

    assert "no longer on the sheet" in player.post(url, {"improve-weapon": 0}).text
    player.post(url, {"improve-weapon": ana.weapons.get().pk})
    assert ana.trainings.last().title == "Dawn's damage 5D → 5D+1"


def test_the_api_quotes_builds_rolls_and_improves(table, ana):
    player, gm, url = Bot(table.player), Bot(table.gm), f"/characters/{ana.pk}/training"
    design = {"kind": "lightsaber", "subject": "Dawn", "colour": "Violet", "months": 2}
    offer = player.do(f"{url}/quote", **design)
    assert offer["price"] == "0 CP, 70 days"
    assert offer["result"] == "5D"
    step = f"/training/{player.do(url, **design)['id']}"
    assert gm.do(f"{step}/approve", revision=0, parts=50)["lightsaber"]["parts"] == 50
    table.downtime(70)
    assert "only for an attribute" in reasons(gm.post(f"{step}/roll", totals=[18, 3]))
    assert gm.do(f"{step}/roll", totals=[18])["state"] == "done"
    assert player.read(f"/characters/{ana.pk}")["gear"][0]["colour"] == "violet"
    assert player.do(f"{url}/quote", kind="blade", subject="dawn")["result"] == "5D+1"
    assert player.do(url, kind="blade", subject="dawn")["title"] == "Dawn's damage 5D → 5D+1"
    assert "carries no lightsaber" in reasons(player.post(url, kind="blade", subject="Dusk"))


def test_the_page_that_undoes_a_lightsaber_says_that_it_goes(table, ana, dawn, signed_in):
    page = signed_in(table.gm).get(reverse("undo", args=[dawn.purchase_id]))
    assert "Loses the weapon “Dawn”" in page.content.decode()


def test_work_that_the_gm_lengthened_cannot_be_rushed_either(table):
    training = table.ask(table.character(cp=5), lightsaber())
    training.approve(by=table.gm, override=Override("No workshop", days=70))
    with refused(Rule.RUSH):
        training.rush_by(1, by=table.player)
