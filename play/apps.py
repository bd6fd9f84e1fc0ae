from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "play"

    def ready(self) -> None:
        from campaigns import live
        from characters.sheet import referee
        from play.models import Combatant, Fight, Move, Roll, State
        from play.referee import TableReferee

        referee.appoint(TableReferee())
        live.passing(Roll, Move, State, Fight, Combatant)
