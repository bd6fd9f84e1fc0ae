from exchange.archive.models import Arrival, FormerMember
from exchange.importing.models import Import, ImportedItem

__all__ = ["Arrival", "FormerMember", "Import", "ImportedItem"]
