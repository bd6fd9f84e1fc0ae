from tests.cast import fresh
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
