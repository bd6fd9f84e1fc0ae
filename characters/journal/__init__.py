"""A character's training in order: lessons, the notes on them, milestones and ranks."""
