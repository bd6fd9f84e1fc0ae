"""Teachers as their students know them, and the search for a new one."""
