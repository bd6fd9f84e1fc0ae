from d6.condition import Condition
from play.actors import actor_in
from play.models import Ship
from play.stations import Situation, roll_at, stations
from tests.cast import fresh
from tests.play.fighting import ship
from tests.play.playing import roll


def test_a_lone_players_session_ticks_what_was_rolled_since_the_last(table):
    table.campaign.solo = True
    table.campaign.save()
    ana = table.character(by=table.gm)
    for skill in ("dodge", "search"):
        roll(ana, skill)
        table.calendar.note_session(ana, by=table.gm, points=5, days=0)
        assert fresh(ana).used_skills == [skill]


def test_a_model_number_is_shown_in_capitals_and_its_roll_is_ticked(table):
    name = "space transports: yt-1300"
    ana = table.character(skills={name: "5D"})
    table.calendar.start_adventure(by=table.gm)
    assert roll(ana, name).label == "space transports: YT-1300"
    table.calendar.end_adventure(by=table.gm)
    assert fresh(ana).used_skills == [name]


def test_flying_a_ship_ticks_the_skill_of_a_pilot_with_no_specialization(table):
    ana, gull = table.character(skills={"starfighter piloting": "5D"}), ship(table)
    Ship.objects.update(skill="starfighter piloting: y-wing")
    gull.refresh_from_db()
    table.calendar.start_adventure(by=table.gm)
    flying = next(iter(stations(gull, actor_in(ana, Condition()), Situation())))
    assert "y-wing" in roll_at(gull, flying, ana, Situation(), by=table.player).skill.lower()
    table.calendar.end_adventure(by=table.gm)
    assert fresh(ana).used_skills == ["starfighter piloting"]
