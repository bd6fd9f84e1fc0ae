from django.apps import AppConfig


class CharactersConfig(AppConfig):
    name = "characters"

    def ready(self) -> None:
        from characters import game
        from characters.d6_game import D6

        game.register(D6())
