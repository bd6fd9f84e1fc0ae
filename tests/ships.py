from d6.dice import parse_rating
from play.models import Ship


def ratings(**codes):
    return {name: parse_rating(code) for name, code in codes.items()}


def freighter(table, name="Long Shot"):
    card = {"name": name, "craft": "YT-1300", "scale": "starfighter", "skill": "space transports"}
    ship = Ship.objects.launch(
        table.campaign, card | ratings(maneuverability="1D", hull="4D", shields="2D"), by=table.player
    )
    cannon = {"name": "Laser cannon", "skill": "starship gunnery"} | ratings(fire_control="2D", damage="4D+1")
    ship.mount(cannon, by=table.other)
    return ship
