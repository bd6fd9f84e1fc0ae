"""What the training pages show and take, short of a browser."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from characters.models import Currency, Entry
from characters.party.inbox import Inbox
from tests.cast import cp, fresh, pip, power


def test_approve_all_takes_the_picks_on_the_page_and_leaves_what_it_cannot_approve(table, ana, master, signed_in):
    bo = table.character("Bo", by=table.other, control="1D", cp=2)
    shown = [
        table.ask(ana, pip("control", "Concentration"), master),
        table.ask(ana, pip("sense")),
        table.ask(bo, pip("control")),
    ]
    unseen = table.ask(ana, power("Resist Stun"), master)
    Entry.objects.adjust(bo, {Currency.CP: -1}, by=table.gm, reason="A fine")
    form = {"approve": "all", "step": [step.pk for step in shown], f"{shown[0].pk}-power": "Control Pain"}
    form |= {f"{step.pk}-revision": 0 for step in shown}
    response = signed_in(table.gm).post(reverse("approve", args=[table.campaign.pk]), form, follow=True)
    assert [fresh(step).state for step in (*shown, unseen)] == ["approved", "approved", "pending", "pending"]
    assert shown[0].power == "Control Pain"
    assert "Bo has 1 CP, and this takes 2" in response.text


def test_the_badge_counts_decisions_for_the_gm_and_news_that_matters_for_the_player(table, ana, signed_in):
    gm, player = table.campaign.member(table.gm), table.campaign.member(table.player)
    training = table.ask(ana, pip("control"))
    table.submitted("Bo")
    assert Inbox(gm).count() == 2
    training.approve(by=table.gm)
    assert (Inbox(gm).count(), Inbox(player).count()) == (1, 1)  # that Ana has no gear, and not the approval
    signed_in(table.player).get(reverse("inbox", args=[table.campaign.pk]))
    assert Inbox(player).count() == 0


def test_the_ledger_filters(table, ana, signed_in):
    table.adventure(awards={ana: 5}, downtime=3)
    Entry.objects.adjust(ana, {Currency.FP: 1}, by=table.gm, reason="Saved the village")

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


def test_the_training_page_answers_any_query_and_asks_for_none_of_it(ana, master, table, signed_in):
    client, url = signed_in(table.player), reverse("train", args=[ana.pk])
    for query in (
        *({"what": what} for what in ("nonsense", "force:", "skill:\0", "life_web:", "attribute:luck")),
        *({"what": f"specialization:blaster{kind}"} for kind in ("", ":", ": " + "x" * 114)),
        {"what": "power:", "teacher": "alone"},
        {"teacher": "99999999999999999999", "rush": "-3", "power": "Whistling"},
    ):
        assert (client.get(url, query).status_code, client.post(url, query).status_code) == (200, 422), query


def test_a_step_that_is_not_named_yet_says_what_it_lacks(table, ana, master, signed_in):
    client, url = signed_in(table.player), reverse("train", args=[ana.pk])
    for what, prompt in {
        "power:": "Choose a power.",
        "specialization:blaster": "Name the kind of blaster",
        "life_web:": "Name the species.",
    }.items():
        assert prompt in client.get(url, {"what": what}).text.partition('id="quote"')[2]


def test_more_rows_cause_no_more_queries(table, ana, master, signed_in):
    client = signed_in(table.gm)
    routes = dict.fromkeys(["sheet", "ledger", "train"], ana)
    routes |= dict.fromkeys(["campaign", "teachers", "chronicle"], table.campaign)

    def queries(route):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(reverse(route, args=[routes[route].pk])).status_code == 200
        return len(captured)

    table.approved(ana, pip("control"), master)
    table.adventure(awards={ana: 1})
    few = {route: queries(route) for route in routes}
    for name in ("Bo", "Kit", "Lu"):
        table.adventure(awards={ana: 9, table.character(name): 1})
        table.approved(ana, pip("sense"), table.teacher(ana, name=f"{name}'s master"))
    assert {route: queries(route) for route in routes} == few


def test_each_of_a_steps_forms_answers_on_its_page_and_each_button_goes_back(table, ana, master, signed_in):
    first, second = (table.ask(ana, pip(name), master) for name in ("control", "sense"))
    gm = signed_in(table.gm)

    def send(route, step, **data):
        return gm.post(reverse(route, args=[step.pk]), data, headers={"Referer": "/here/"})

    assert 'name="override-days" value="3"' in gm.get(first.get_absolute_url()).text
    assert send("decline", second).status_code == 422
    assert send("move_earlier", second).url == "/here/"
    assert send("decline", second, **{"decline-reason": "No"}).url == ana.training_url
    terms = {"revision": 0, "reason": "A gift", "character_points": 1, "days": 9}
    send("override", first, **{f"override-{name}": value for name, value in terms.items()})
    send("rush", first, **{"rush-rush": 2})
    send("choose_power", first, **{"pick-power": "Concentration"})
    assert (fresh(first).price, first.power) == ("3 CP, 7 days", "Concentration")
    send("change_teacher", first, **{"teacher-teacher": "alone"})
    assert (fresh(first).teacher, send("cancel", first).url) == (None, ana.training_url)


def test_the_gm_is_warned_of_an_unused_pick_wherever_days_are_granted(table, ana, master, signed_in):
    table.approved(ana, pip("control"), master)
    table.calendar.start_adventure(by=table.gm)
    gm = signed_in(table.gm)
    for route in ("downtime", "end_adventure"):
        assert "and no power picked" in gm.get(reverse(route, args=[table.campaign.pk])).text
