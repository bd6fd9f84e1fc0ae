import json
from dataclasses import replace

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse

from campaigns.refusal import Code, Refusal
from characters.creation import corrections
from characters.house_rules.powers import CampaignPowers
from characters.house_rules.tables import CampaignTables
from characters.models import Draft, PinnedPlan
from characters.rules import lore
from characters.rules.rulebook import rulebook
from characters.undo.undoing import undo
from d6.build import Choice
from d6.planner import Goal
from d6.power_use import Use
from d6.powers import Catalogue
from d6.stats import Kind
from play.moves.powers import use_power
from play.moves.rolling import buy_a_die
from powers.catalogue import built_in
from powers.own.catalogue import AmendedCatalogue
from powers.own.values import values_of
from tests.cast import cp, fresh, numbers, pip, power
from tests.characters.own_powers import QUENCH, add_power, values
from tests.d6.loaded_dice import Loaded
from tests.powers.rolls import roll_of
from tests.refusals import refused


@pytest.fixture
def powers(table):
    return CampaignPowers(table.campaign)


@pytest.fixture
def submit(table, signed_in):
    return lambda **fields: signed_in(table.gm).post(reverse("new_power", args=[table.campaign.pk]), QUENCH | fields)


def catalogue(table):
    return rulebook(fresh(table.campaign)).powers


def test_a_power_from_the_form_has_its_difficulties_in_the_order_typed_and_its_effect(table, submit):
    assert submit().status_code == 302
    quench = catalogue(table)["Quench"]
    roll = roll_of(quench, "alter")
    assert roll.circumstances[0].choices == ("A small candle", "A bonfire", "Worse")
    assert roll.difficulty({"The fire": "A bonfire", "Proximity": "In sight", "It is oil": True}).number == 13 + 2 + 5
    assert roll.difficulty({"The fire": "A bonfire", "Proximity": "Touching", "The target's roll": 20}).number == 20
    assert (quench.requires, quench.kept_up, quench.force_points) == (("Telekinesis",), True, 1)
    assert [str(effect) for effect in quench.effects] == ["adds 1D to dodge"]
    assert "Quench" not in built_in()


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": "doppleganger"}, "already means the built-in Doppelganger"),
        ({"name": "?!"}, "needs a letter or a digit"),
        ({"name": "Hot, cold"}, "Leave out the comma"),
        ({"roll-alter-uses": ""}, "at least one Force skill"),
        ({"roll-alter-base": "Easy"}, "sets the level"),
        ({"roll-alter-rows0": "A candle"}, "with a colon"),
        ({"roll-alter-rows0": "A candle: tricky"}, "is not a difficulty"),
        ({"roll-alter-rows0": "A: Easy\nB: +5"}, "Give every answer a level"),
        ({"roll-alter-rows0": "A: +1\nB: +5"}, "has no difficulty"),
        ({"roll-alter-ask0": "Proximity"}, "is asked twice"),
        ({"roll-alter-extras": "Oil: Easy"}, "adds nothing"),
        ({"dark_side_if": "Anger: lots"}, "not a number of points"),
        ({"effect-0-amount": "plenty"}, "is not an amount"),
        ({"effect-0-skill": "juggling"}, "Name one of the campaign"),
        ({"requires": "Juggling"}, "Select a valid choice"),
    ],
)
def test_a_faulty_form_comes_back_with_the_cause_and_all_that_was_typed(table, submit, fields, words):
    response = submit(**fields)
    assert response.status_code == 422
    assert words in response.text
    assert "The flames die down." in response.text
    assert not table.campaign.own_powers.exists()


def test_a_name_in_any_script_has_a_page_and_stays_text(table, submit, signed_in):
    page = signed_in(table.player).get(submit(name="<b>Тишина</b>")["Location"]).text
    assert "&lt;b&gt;Тишина" in page
    assert "<b>" not in page
    ana = table.character(alter="3D", powers=["<b>Тишина</b>", "Telekinesis"], fp=1)
    for route, more in (("sheet", []), ("character_tree", []), ("train", []), ("use_power", ["b-тишина-b"])):
        response = signed_in(table.player).get(reverse(route, args=[ana.pk, *more]))
        assert response.status_code == 200
        assert "<b>Тишина" not in response.text


def test_an_own_power_with_a_rediscovered_skill_is_taught_like_any_other(table, signed_in):
    CampaignTables(table.campaign).save_skill("weave", "force", by=table.gm)
    add_power(table, "Knot", "Concentration", rolls={"weave": {"base": "Easy"}, "control": {"base": "Easy"}})
    assert catalogue(table)["Knot"].skills == ("control", "weave")
    add_power(table, "Hush", "Concentration")
    ana = table.character(control="2D", powers=["Concentration"], cp=10)
    table.approved(ana, pip("control", "Hush"), table.teacher(ana, powers=["Hush"]))
    table.downtime(5)
    assert ana.sheet().knows("Hush")
    client, address = signed_in(table.player), reverse("campaign_power", args=[table.campaign.pk, "hush"])
    assert "Knot" in client.get(reverse("campaign_powers", args=[table.campaign.pk]), {"skill": "weave"}).text
    assert address in client.get(reverse("teachers", args=[table.campaign.pk])).text


def test_the_roller_and_the_planner_take_an_own_power(table, submit, signed_in):
    submit()
    ana = table.character(alter="3D", powers=["Telekinesis"], cp=20, fp=1)
    oren, client = table.teacher(ana, powers=["Quench"]), signed_in(table.player)
    assert "3 CP" in client.get(reverse("plan", args=[ana.pk]), {"power": "Quench"}).text
    table.approved(ana, pip("alter", "Quench"), oren)
    table.downtime(3)
    assert reverse("campaign_power", args=[table.campaign.pk, "quench"]) in client.get(ana.get_absolute_url()).text
    assert "A bonfire" in client.get(reverse("use_power", args=[ana.pk, "quench"])).text


@pytest.mark.parametrize(("before", "after"), [(["control"], ["control", "sense"]), (["control", "sense"], ["sense"])])
def test_no_die_is_bought_for_a_power_that_has_had_other_skills_since_the_roll(table, powers, before, after):
    add_power(table, "Quench", rolls={skill: {"base": "Easy"} for skill in before})
    ana = table.character(powers=["Quench"], control="3D", sense="3D", cp=1)
    move = use_power(ana, Use(catalogue(table)["Quench"]), by=table.player, dice=Loaded(*[4] * 6))
    powers.change("Quench", values(rolls={skill: {"base": "Easy"} for skill in after}), by=table.gm)
    with refused(Code.GONE):
        buy_a_die(ana, move.rolls.first().pk, by=table.player)


def test_only_what_was_changed_is_stored_and_going_back_leaves_nothing(table, powers):
    changed = values_of(built_in()["Affect Mind"])
    changed["rolls"]["control"]["modified_by"] = {}
    powers.change("Affect Mind", changed, by=table.gm)
    assert json.loads(table.campaign.own_powers.get().patch) == {
        "rolls": {"control": {"modified_by": {"proximity": None}}}
    }
    assert roll_of(catalogue(table)["Affect Mind"], "alter") == roll_of(built_in()["Affect Mind"], "alter")
    assert table.campaign.events.first().text == "The rules changed for Affect Mind."
    powers.restore("Affect Mind", by=table.gm)
    assert not table.campaign.own_powers.exists()


def test_a_loop_is_refused_and_named_even_through_a_hidden_power(table, powers):
    powers.hide("Life Sense", True, by=table.gm)
    looped = values_of(built_in()["Life Detection"]) | {"requires": {"Farseeing": True}}
    with pytest.raises(Refusal, match="Life Detection → Farseeing → Life Sense → Life Detection"):
        powers.change("Life Detection", looped, by=table.gm)


def test_going_back_to_the_built_in_is_refused_where_that_would_close_a_loop(table, powers):
    for name, requires in (("Life Sense", {}), ("Life Detection", {"Life Sense": True})):
        powers.change(name, values_of(built_in()[name]) | {"requires": requires}, by=table.gm)
    with pytest.raises(Refusal, match="Life Sense → Life Detection → Life Sense"):
        powers.restore("Life Sense", by=table.gm)


def test_renaming_and_deleting_carry_through_to_what_named_it(table, powers):
    add_power(table, "Hsuh")
    add_power(table, "Silence", "Hsuh")
    plan = PinnedPlan.objects.pin(table.character(), Goal(("Hsuh",)), by=table.player)
    draft = Draft.objects.start(table.campaign, by=table.player, template="Minor Jedi")
    draft.choose(Choice(Kind.POWER, "Hsuh", 1), by=table.player)
    powers.change("Hsuh", values(), by=table.gm, new_name="Hush")
    assert (fresh(plan).powers, fresh(draft).build.powers) == (["Hush"], ("Hush",))
    assert catalogue(table)["Silence"].requires == ("Hush",)
    powers.delete("Hush", by=table.gm)
    assert catalogue(table)["Silence"].requires == ()
    assert lore.lore(table.campaign).amended.notes == []


def test_no_undo_gives_a_gms_character_a_power_by_its_old_name(table, powers):
    add_power(table, "Hsuh")
    oren = table.teacher(powers=["Hsuh"])
    corrections.correct(oren, numbers(control="7D"), {}, by=table.gm, reason="To rename it")
    powers.change("Hsuh", values(), by=table.gm, new_name="Hush")
    with refused(Code.UNKNOWN_NAME):
        undo(oren.entries.last(), by=table.gm)
    assert oren.sheet().powers == []


@pytest.mark.parametrize("how", ["knows", "has paid", "has entered"])
def test_a_power_that_the_party_holds_cannot_be_hidden_renamed_or_deleted(table, powers, how):
    add_power(table, "Hush")
    enter = table.submitted if how == "has entered" else table.character
    ana = enter(control="2D", cp=5, powers=[] if how == "has paid" else ["Hush"])
    if how == "has paid":
        table.approved(ana, power("Hush"), table.teacher(ana, powers=["Hush"]))
    for attempt in (
        lambda: powers.hide("Hush", True, by=table.gm),
        lambda: powers.change("Hush", values(), by=table.gm, new_name="Still"),
        lambda: powers.delete("Hush", by=table.gm),
    ):
        with pytest.raises(Refusal, match="in the queue of Ana"):
            attempt()
    assert "Hush" in catalogue(table)


def test_a_teacher_keeps_a_hidden_power_for_when_it_comes_back(table, powers):
    add_power(table, "Hush")
    ana = table.character(control="2D", cp=5)
    oren = table.teacher(ana, powers=["Hush"])
    table.approved(ana, power("Hush"), oren).cancel(by=table.gm)
    powers.hide("Hush", True, by=table.gm)
    assert (cp(ana), oren.sheet().knows("Hush"), "Hush" in catalogue(table)) == (5, True, False)
    powers.hide("Hush", False, by=table.gm)
    assert table.ask(ana, power("Hush"), oren).power == "Hush"


def test_a_power_that_a_players_ledger_names_cannot_be_deleted_because_an_undo_would_bring_it_back(table, powers):
    add_power(table, "Hush")
    corrections.correct(table.character(powers=["Hush"]), numbers(), {}, by=table.gm, reason="Forgotten")
    with pytest.raises(Refusal, match="Ana's ledger names it"):
        powers.delete("Hush", by=table.gm)


def test_a_new_prerequisite_refunds_a_paid_step_and_tells_its_player(table, powers):
    add_power(table, "Hush")
    ana = table.character(control="2D", cp=5)
    table.approved(ana, power("Hush"), table.teacher(ana, powers=["Hush"]))
    powers.change("Hush", values("Emptiness"), by=table.gm)
    assert cp(ana) == 5
    assert "Hush requires Emptiness" in table.news(table.player)[0]


def test_only_a_gm_adds_powers_and_only_so_many(table, powers, monkeypatch):
    with pytest.raises(PermissionDenied):
        powers.add("Hush", values(), by=table.player)
    monkeypatch.setattr("characters.rules.own_powers.MOST_OWN_POWERS", 1)
    add_power(table, "Hush")
    with pytest.raises(Refusal, match="at most 1"):
        add_power(table, "Still")


def test_the_powers_take_no_query_and_are_built_once(table, django_assert_num_queries):
    add_power(table, "Hush", secret=True)
    add_power(table, "Still")
    first = lore.lore(table.campaign).common
    with django_assert_num_queries(0):
        assert lore.lore(table.campaign).common is first


def test_a_campaign_still_opens_after_a_hostile_upgrade_and_its_gm_is_told(table, powers, signed_in, monkeypatch):
    add_power(table, "Hush", "Up the Walls", "Time Sense")
    powers.hide("Time Sense", True, by=table.gm)
    table.house_rules(reup_powers=False)
    ana = table.character(control="2D", powers=["Hush"])
    renamed = replace(built_in()["Time Sense"], name="Hush")
    newer = Catalogue(renamed if each.name == "Time Sense" else each for each in built_in().values())
    monkeypatch.setattr(lore, "_amended", lambda amendments, reup: AmendedCatalogue(newer, amendments, reup=reup))

    gm, listing = signed_in(table.gm), reverse("campaign_powers", args=[table.campaign.pk])
    for url in (ana.get_absolute_url(), reverse("character_tree", args=[ana.pk]), f"{listing}hush/edit/"):
        assert "Hush" in gm.get(url).text
    assert "takes its place" in gm.get(listing).text
    assert "takes its place" not in signed_in(table.player).get(listing).text
    powers.restore("Time Sense", by=table.gm)
    assert "Forget it" not in gm.get(listing).text
