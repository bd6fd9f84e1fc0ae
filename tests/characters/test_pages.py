"""What the training pages show and take, short of a browser."""

from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Currency
from characters.training.inbox import inbox_count
from tests.cast import cp, fresh, pip, power

HOSTILE = '<img src=x onerror="alert(1)">{{ 7*7 }}'


def test_approve_all_takes_the_picks_on_the_page_and_leaves_what_it_cannot_approve(table, ana, master, signed_in):
    bo = table.character("Bo", by=table.other, control="1D", cp=2)
    shown = [
        table.ask(ana, pip("control", "Concentration"), master),
        table.ask(ana, pip("sense")),
        table.ask(bo, pip("control")),
    ]
    unseen = table.ask(ana, power("Resist Stun"), master)
    bo.adjust({Currency.CP: -1}, by=table.gm, reason="A fine")
    form = {"approve": "all", "step": [step.pk for step in shown], f"{shown[0].pk}-power": "Control Pain"}
    form |= {f"{step.pk}-revision": 0 for step in shown}
    response = signed_in(table.gm).post(reverse("approve", args=[table.campaign.pk]), form, follow=True)
    assert [fresh(step).state for step in (*shown, unseen)] == ["approved", "approved", "pending", "pending"]
    assert shown[0].power == "Control Pain"
    assert "Bo has 1 CP, and this takes 2" in response.text


def test_the_badge_counts_decisions_for_the_gm_and_unseen_news_for_the_player(table, ana, signed_in):
    gm, player = table.campaign.member(table.gm), table.campaign.member(table.player)
    training = table.ask(ana, pip("control"))
    table.submitted("Bo")
    assert inbox_count(gm) == 2
    training.approve(by=table.gm)
    assert (inbox_count(gm), inbox_count(player)) == (1, 2)
    signed_in(table.player).get(reverse("inbox", args=[table.campaign.pk]))
    assert inbox_count(player) == 0


def test_the_ledger_filters(table, ana, signed_in):
    table.adventure(awards={ana: 5}, downtime=3)
    ana.adjust({Currency.FP: 1}, by=table.gm, reason="Saved the village")

    def listed(**filters):
        html = signed_in(table.other).get(reverse("ledger", args=[ana.pk]), filters).text
        return [number for number in range(1, 5) if f"#{number} ·" in html]

    assert listed() == [1, 2, 3, 4]
    assert listed(currency="cp") == [1, 2]
    assert listed(kind="downtime") == [3]
    assert listed(q="VILLAGE") == [4]
    assert listed(adventure=table.campaign.adventures.get().pk) == [2, 3, 4]
    assert listed(adventure="x", q="\0", page="nine") == [1, 2, 3, 4]


def test_a_blank_award_means_everyones_and_a_zero_means_none(table, ana, signed_in):
    bo, kit = table.character("Bo"), table.character("Kit")
    form = {"everyone": 6, f"character_{bo.pk}": "0", f"character_{kit.pk}": "9"}
    signed_in(table.gm).post(reverse("award", args=[table.campaign.pk]), form)
    assert [cp(character) for character in (ana, bo, kit)] == [26, 0, 9]


def test_a_journal_note_survives_its_step_finishing_in_another_tab(table, ana, master, signed_in):
    training = table.approved(ana, pip("control"), master)
    table.downtime(3)
    form = {"log-days": 1, "log-journal": "A long night."}
    response = signed_in(table.player).post(reverse("log_days", args=[training.pk]), form)
    assert response.status_code == 422
    assert all(text in response.text for text in ("is already done", "A long night."))


@pytest.mark.parametrize(
    "query",
    [
        {"what": "nonsense"},
        {"what": "force:"},
        {"what": "skill:\0"},
        {"what": "specialization:blaster"},
        {"what": "specialization:blaster:"},
        {"what": "specialization:blaster: " + "x" * 114},
        {"what": "life_web:"},
        {"what": "power:", "teacher": "alone"},
        {"what": "attribute:luck"},
        {"teacher": "99999999999999999999", "rush": "-3", "power": "Whistling"},
    ],
)
def test_the_training_page_answers_any_query_and_asks_for_none_of_it(ana, master, table, signed_in, query):
    client, url = signed_in(table.player), reverse("train", args=[ana.pk])
    assert client.get(url, query).status_code == 200
    assert client.post(url, query).status_code == 422


@pytest.mark.parametrize(
    ("what", "prompt"),
    [
        ("power:", "Choose a power."),
        ("specialization:blaster", "Name the kind of blaster"),
        ("life_web:", "Name the species."),
    ],
)
def test_a_step_that_is_not_named_yet_says_what_it_lacks(table, ana, master, signed_in, what, prompt):
    html = signed_in(table.player).get(reverse("train", args=[ana.pk]), {"what": what}).text
    assert prompt in html.partition('id="quote"')[2]


def test_users_text_stays_text(table, signed_in):
    ana = table.character(HOSTILE, species=HOSTILE, control="1D", cp=9)
    training = table.ask(ana, pip("control"), table.teacher(ana, name=HOSTILE), exception=HOSTILE)
    entry = ana.adjust({Currency.CP: 1}, by=table.gm, reason=HOSTILE)
    table.calendar.start_adventure(by=table.gm, title=HOSTILE)
    routes = dict.fromkeys(["campaign", "inbox", "teachers", "chronicle", "end_adventure"], table.campaign)
    routes |= dict.fromkeys(["sheet", "ledger", "train", "correct"], ana) | {"training": training, "undo": entry}
    for route, subject in routes.items():
        html = signed_in(table.gm).get(reverse(route, args=[subject.pk])).text
        assert "<img src=x" not in html, route
        assert HOSTILE in unescape(html), route


@pytest.mark.parametrize("route", ["sheet", "ledger", "train", "campaign", "teachers"])
def test_more_rows_cause_no_more_queries(table, ana, master, signed_in, route):
    client = signed_in(table.gm)
    url = reverse(route, args=[table.campaign.pk if route in ("campaign", "teachers") else ana.pk])

    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert client.get(url).status_code == 200
        return len(captured)

    table.approved(ana, pip("control"), master)
    few = queries()
    for name in ("Bo", "Kit", "Lu"):
        table.award({ana: 9, table.character(name): 1})
        table.approved(ana, pip("sense"), table.teacher(ana, name=f"{name}'s master"))
    assert queries() == few
