"""What the GM does to the whole party: adventures, awards and downtime.

`Calendar` takes the lock and checks the actor. The other modules do the work, and count on it for both.
"""

from characters.calendar.awards import MOST_POINTS
from characters.calendar.calendar import Calendar
from characters.calendar.days import MOST_DAYS

__all__ = ["MOST_DAYS", "MOST_POINTS", "Calendar"]
