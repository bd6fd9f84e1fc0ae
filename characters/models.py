from characters.creation.draft import Draft
from characters.creation.opening import Opening
from characters.gear.models import Armor, Item, Weapon
from characters.journal.models import LessonNote
from characters.plans.models import PinnedPlan
from characters.rules.models import OwnSkill, OwnSpecies, OwnTemplate
from characters.sheet.character import Character
from characters.sheet.holdings import Balance, Currency, StatValue
from characters.sheet.ledger import Entry, Line
from characters.sheet.portrait import Portrait
from characters.sheet.profile import PrivateNote, Profile
from characters.sheet.share_link import ShareLink
from characters.teachers.models import TeacherSearch
from characters.training.apprenticeship import Apprenticeship
from characters.training.models import Training
from characters.training.news import LastLook

__all__ = [
    "Apprenticeship",
    "Armor",
    "Balance",
    "Character",
    "Currency",
    "Draft",
    "Entry",
    "Item",
    "LastLook",
    "LessonNote",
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
    "TeacherSearch",
    "Training",
    "Weapon",
]
