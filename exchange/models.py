from exchange.archive.models import Arrival, FormerMember
from exchange.importing.models import Import, ImportedItem
from exchange.library.models import LibraryEntry

__all__ = ["Arrival", "FormerMember", "Import", "ImportedItem", "LibraryEntry"]
