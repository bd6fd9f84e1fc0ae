"""Reversing a ledger entry, with all that rested on it."""
