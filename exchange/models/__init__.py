from exchange.models.importing import Import, ImportedItem

__all__ = ["Import", "ImportedItem"]
