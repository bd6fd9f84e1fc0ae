from play.models.question import Question
from play.models.roll import DICE, Roll
from play.models.state import Move, State

__all__ = ["DICE", "Move", "Question", "Roll", "State"]
