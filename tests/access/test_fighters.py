"""The routes that name a fighter in their query."""

import pytest
from django.urls import reverse

from play import fights
from tests.access.roles import outcome
from tests.access.walking import attempt
from tests.play import fighting

FOR_ITS_PLAYER = ("attack", "deal_hit", "declare_for", "pass_turn", "stand_up", "reload")
FOR_THE_GM = ("be_freed", "set_unhurt", "death_rolls")
FORM = {"damage": "4D", "actions": 2}


@pytest.fixture
def post(table, signed_in):
    clients = {role: signed_in(getattr(table, role)) for role in ("player", "other", "gm")}

    def post(role, route, who):
        address = reverse(route, args=[table.campaign.pk], query={"who": who})
        return attempt(clients[role], "post", address, FORM, follow=True)

    return post


def test_only_its_player_or_a_gm_acts_for_a_fighter(table, post):
    ana = table.character()
    squad = fighting.enter(table, fighting.trooper(table), 2)
    for route in (*FOR_ITS_PLAYER, *FOR_THE_GM):
        assert outcome(post("gm", route, ana.pk)) == "let in", route
        assert outcome(post("player", route, ana.pk)) == ("forbidden" if route in FOR_THE_GM else "let in"), route
        assert outcome(post("other", route, ana.pk)) == "forbidden", route
        assert outcome(post("player", route, fighting.members(table, squad)[0])) == "forbidden", route


def test_a_hidden_fighter_gets_the_same_answer_as_one_who_never_was(table, post):
    table.character()
    squad, ship = (
        fighting.enter(table, fighting.trooper(table, "Xyzzy"), 2, hidden=True),
        fighting.ship(table, "Xyzzy", gms=True),
    )
    waiting = fights.join(
        table.campaign, by=table.gm, name="Xyzzy", encounter=fights.prepare(table.campaign, "Xyzzy", by=table.gm)
    )
    for route in (*FOR_ITS_PLAYER, *FOR_THE_GM):
        for who in (
            "ship-99999",
            squad.key,
            squad.character_id,
            fighting.members(table, squad)[0],
            ship.key,
            waiting.key,
        ):
            page = post("player", route, who).text
            assert "They are not there" in page, (route, who)
            assert "Xyzzy" not in page, (route, who)
