import os

FUZZ = int(os.environ.get("FUZZ", "1"))  # FUZZ=20 runs the seeded tests 20 times longer
