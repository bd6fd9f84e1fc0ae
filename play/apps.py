from django.apps import AppConfig


class PlayConfig(AppConfig):
    name = "play"

    def ready(self) -> None:
        from characters.sheet import referee
        from play.referee import TableReferee

        referee.appoint(TableReferee())
