from django.apps import AppConfig


class MettleConfig(AppConfig):
    name = "mettle"

    def ready(self) -> None:
        from characters.sheet import game
        from mettle.game import Mettle

        game.register(Mettle())
