from play.models.fight import Combatant, Fight
from play.models.question import Question
from play.models.roll import DICE, Roll
from play.models.ship import Ship, ShipWeapon
from play.models.state import Move, State

__all__ = ["DICE", "Combatant", "Fight", "Move", "Question", "Roll", "Ship", "ShipWeapon", "State"]
