"""Asking for a step, its page, and what can be done to it."""
