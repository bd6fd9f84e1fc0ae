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
