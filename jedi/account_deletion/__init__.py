"""Deleting an account. It reaches into every app, and so lives above them."""
