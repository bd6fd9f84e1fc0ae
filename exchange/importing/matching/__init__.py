"""Compares what a file says with a rulebook. The result is fit to save, and says wherever it differs from the file."""
