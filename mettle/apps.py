from django.apps import AppConfig


class MettleConfig(AppConfig):
    name = "mettle"

    def ready(self) -> None:
        from campaigns import live
        from characters.sheet import game
        from mettle.game import Mettle
        from mettle.models import Roll

        game.register(Mettle())
        live.passing(Roll)
