"""Reading the built-in powers from their files. The format is in `powers/data/README.md`."""
