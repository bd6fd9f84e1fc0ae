import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.plans.prospects import Prospects, Standing
from characters.training.models import Queue
from powers.catalogue import built_in
from tests.cast import pip


@pytest.fixture
def ana(table):
    ana = table.character(control="2D", sense="1D", powers=["Concentration"], cp=20)
    table.ask(ana, pip("sense", "Life Detection"), table.teacher(ana))
    return ana


def prospects(character):
    return Prospects(Queue(character), with_teachers=True)


def tree(client, character, power):
    return client.get(reverse("character_tree", args=[character.pk]), {"power": power}).text


def test_each_power_stands_as_it_will_once_the_queue_is_done(ana):
    standings = prospects(ana).standings
    names = ("Concentration", "Life Detection", "Life Sense", "Life Web", "Rage")
    assert [standings[name] for name in names] == list(Standing)


def test_every_way_that_is_offered_is_accepted_at_its_price(table, ana):
    offered = prospects(ana)
    ways = [way for name in offered.groups[Standing.NOW] for way in offered.ways(built_in()[name])]
    assert len(ways) > 10
    for way in ways:
        table.ask(ana, way.step, way.teacher, price=way.quote.price).cancel(by=table.player)


def test_what_is_missing_is_that_of_the_nearest_way(ana):
    assert prospects(ana).missing(built_in()["Life Web"]) == [
        "Life Web requires Life Sense and Sense Force. Learn them first."
    ]
    assert [way.step.subject for way in prospects(ana).ways(built_in()["Telekinesis"])] == ["alter"]


def test_where_a_power_needs_no_teacher_none_is_missed(table, ana):
    table.house_rules(untaught_power_multiplier=2)
    ana.campaign.refresh_from_db()
    standings = prospects(ana).standings
    assert (standings["Time Sense"], standings["Rage"]) == (Standing.NOW, Standing.LATER)


def test_the_page_offers_to_train_and_to_plan(table, ana, signed_in):
    page = tree(signed_in(table.player), ana, "life-sense")
    assert f"{reverse('train', args=[ana.pk])}?what=power%3A&amp;power=Life+Sense" in page
    assert f"{reverse('plan', args=[ana.pk])}?power=Life+Sense" in page
    assert "Nobody Ana studies with knows it." in tree(signed_in(table.player), ana, "rage")


def test_another_player_learns_nothing_of_the_teachers(table, ana, signed_in):
    page = tree(signed_in(table.other), ana, "life-sense")
    assert "Concentration, control, known" in page
    assert not any(words in page for words in ("Master Oren", "could learn now", "no teacher", ">Train<"))


def test_more_teachers_take_no_more_queries(table, ana, signed_in):
    client, counts = signed_in(table.player), []
    for name in ("Second", "Third"):
        with CaptureQueriesContext(connection) as captured:
            tree(client, ana, "life-sense")
        counts.append(len(captured))
        table.teacher(ana, name=name)
    assert counts[0] == counts[1]
