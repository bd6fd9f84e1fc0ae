"""How a sheet comes to be: drafted, entered, copied or corrected."""
