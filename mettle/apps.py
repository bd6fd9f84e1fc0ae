from django.apps import AppConfig


class MettleConfig(AppConfig):
    name = "mettle"

    def ready(self) -> None:
        from characters import game
        from mettle.game import Mettle

        game.register(Mettle())
