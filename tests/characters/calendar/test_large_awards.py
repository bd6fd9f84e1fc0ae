"""An award of 80 that was meant for 8 is asked about, once."""

import pytest
from django.urls import reverse

from characters.calendar.awards import is_unusual
from characters.undo import undoing
from tests.cast import cp


@pytest.mark.parametrize("route", ["end_adventure", "award", "note_session"])
def test_it_comes_back_as_typed_and_goes_through_when_sent_again(table, ana, signed_in, route):
    table.calendar.start_adventure(by=table.gm)
    gm, url = signed_in(table.gm), reverse(route, args=[ana.pk if route == "note_session" else table.campaign.pk])
    field = {"end_adventure": "everyone", "award": f"character_{ana.pk}", "note_session": "points"}[route]
    asked = gm.post(url, {field: 80}).text
    assert "80 CP is far more than usual" in asked
    assert f'name="{field}" value="80"' in asked
    assert 'name="doubted" value="80"' in asked
    assert gm.post(url, {field: 800, "doubted": 80}).status_code == 422
    assert cp(ana) == 20
    gm.post(url, {field: 80, "doubted": 80})
    assert cp(ana) == 100


def test_what_is_usual_follows_the_table_but_not_its_mistakes(table, ana):
    def unusual():
        return [points for points in (29, 30, 79, 80) if is_unusual(table.campaign, points)]

    assert unusual() == [30, 79, 80]
    award = table.award({ana: 40})
    assert unusual() == [80]
    undoing.undo(award.entries.get(), by=table.gm)
    assert unusual() == [30, 79, 80]
