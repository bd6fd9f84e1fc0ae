"""A campaign's own powers, and its changes to the built-in ones."""

SOURCE = "own"
