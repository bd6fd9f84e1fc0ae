from exchange.models.archives import Arrival, FormerMember
from exchange.models.importing import Import, ImportedItem

__all__ = ["Arrival", "FormerMember", "Import", "ImportedItem"]
