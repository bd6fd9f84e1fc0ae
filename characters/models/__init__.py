from characters.models.apprenticeship import Apprenticeship
from characters.models.character import Character
from characters.models.draft import Draft
from characters.models.gear import Armor, Item, Weapon
from characters.models.holdings import Balance, Currency, StatValue
from characters.models.ledger import Entry, Line
from characters.models.opening import Opening
from characters.models.own_rows import OwnSpecies, OwnTemplate
from characters.models.own_skill import OwnSkill
from characters.models.plan import PinnedPlan
from characters.models.portrait import Portrait
from characters.models.profile import PrivateNote, Profile
from characters.models.share_link import ShareLink
from characters.models.training import Training

__all__ = [
    "Apprenticeship",
    "Armor",
    "Balance",
    "Character",
    "Currency",
    "Draft",
    "Entry",
    "Item",
    "Line",
    "Opening",
    "OwnSkill",
    "OwnSpecies",
    "OwnTemplate",
    "PinnedPlan",
    "Portrait",
    "PrivateNote",
    "Profile",
    "ShareLink",
    "StatValue",
    "Training",
    "Weapon",
]
