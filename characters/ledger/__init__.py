"""Undoing entries, and checking that they add up."""
