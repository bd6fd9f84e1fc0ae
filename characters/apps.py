from django.apps import AppConfig


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from characters.d6_game import D6
        from characters.sheet import game

        game.register(D6())
