"""The game as one campaign plays it, and a sheet as read by those rules."""
