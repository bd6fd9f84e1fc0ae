"""A character's past, read from the ledger. Nothing here writes."""
