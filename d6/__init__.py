"""The rules of Star Wars D6, as pure functions on frozen values."""
