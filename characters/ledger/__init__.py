"""Putting a ledger right, by a correction or an undo, and checking that it adds up."""
