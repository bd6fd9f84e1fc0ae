"""Compares what a file says with a rulebook. The result is fit to save, and says wherever it differs from the file."""

from exchange.importing.matching.character import recognise
from exchange.importing.matching.results import Belonging, Question, Recognised, RecognisedShip, Remark, Verdict
from exchange.importing.matching.ships import recognise_ship

__all__ = [
    "Belonging",
    "Question",
    "Recognised",
    "RecognisedShip",
    "Remark",
    "Verdict",
    "recognise",
    "recognise_ship",
]
