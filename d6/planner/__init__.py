"""The cheapest way to a goal in CP and, among those, the shortest in days.

Why a plan is optimal:

1. A goal fixes what must be gained (`goals`): some picks of powers, and some ratings. Nothing else can help.
2. Each pick comes with a first die, comes with a pip, or is bought. Those are its options (`problem`), each at a price
   that doesn't depend on the pick. A higher rating never allows a further step, so pips without a pick go last.
3. Leaving order aside, the cheapest way to give every pick an option is a `matching`. No plan costs less.
4. If that matching can be put in order, it is a plan, and so the cheapest. If not, the `search` splits
   the problem into cases that leave out that matching and no plan, until no case could beat the best plan found.
"""

from d6.planner.goals import Goal, Needs
from d6.planner.obstacles import Obstacle
from d6.planner.plans import Lesson, Plan, plan

__all__ = ["Goal", "Lesson", "Needs", "Obstacle", "Plan", "plan"]
