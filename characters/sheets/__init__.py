"""A sheet as people enter, read and copy it."""
