from django.urls import reverse

from characters.models import Currency
from tests.cast import cp, pip


def test_a_retry_counts_once_but_a_form_that_was_changed_counts_again(table, signed_in):
    ana, client, url = table.character(), signed_in(table.gm), reverse("award", args=[table.campaign.pk])
    for points in (4, 4, 5):
        client.post(url, {"once": "key", "everyone": points})
    assert cp(ana) == 9


def test_a_form_that_was_refused_can_be_sent_again(table, signed_in):
    ana, client = table.character(), signed_in(table.gm)
    table.calendar.start_adventure(by=table.gm)
    url, form = reverse("downtime", args=[table.campaign.pk]), {"once": "key", "downtime": 3}
    assert client.post(url, form).status_code == 422
    table.calendar.end_adventure(by=table.gm)
    client.post(url, form)
    assert ana.balances()[Currency.DAYS] == 3


def test_a_button_that_was_refused_says_why_and_can_be_pressed_again(table, signed_in):
    ana, client = table.character(control="1D", cp=9), signed_in(table.player)
    training = table.ask(ana, pip("control"))
    ana.retire(by=table.player)
    url = reverse("cancel", args=[training.pk])
    response = client.post(url, {"once": "key"}, headers={"Referer": "https://elsewhere.example/"}, follow=True)
    assert response.redirect_chain == [("/", 302)]
    assert "Ana is retired" in response.text
    ana.bring_back(by=table.player)
    client.post(url, {"once": "key"})
    assert ana.trainings.get().state == "cancelled"


def test_htmx_is_told_of_an_expired_sign_in_instead_of_being_redirected(client, db):
    assert client.get("/", headers={"HX-Request": "true"}).status_code == 401
