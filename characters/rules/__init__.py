"""The game as one campaign plays it: the built-in tables, and the GM's changes to them."""
