from characters.models.apprenticeship import Apprenticeship
from characters.models.character import Character
from characters.models.holdings import Balance, Currency, StatValue
from characters.models.ledger import Entry, Line
from characters.models.opening import Opening
from characters.models.own_skill import OwnSkill
from characters.models.training import Training

__all__ = [
    "Apprenticeship",
    "Balance",
    "Character",
    "Currency",
    "Entry",
    "Line",
    "Opening",
    "OwnSkill",
    "StatValue",
    "Training",
]
