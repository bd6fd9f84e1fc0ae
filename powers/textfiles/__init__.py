"""Reading text and CSV files, however they were saved. The game's tables and imports both need it."""
