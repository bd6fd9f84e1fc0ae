"""What the GM does to the whole party: adventures, awards and downtime."""
