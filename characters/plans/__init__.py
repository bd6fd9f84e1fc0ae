"""A character's way to a goal, and where they stand with each power."""
