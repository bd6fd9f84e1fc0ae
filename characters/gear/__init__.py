"""Weapons, armor, equipment and credits."""
