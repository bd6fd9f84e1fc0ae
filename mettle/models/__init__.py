from mettle.models.house_rules import HouseRules
from mettle.models.purchase import Purchase
from mettle.models.roll import Roll

__all__ = ["HouseRules", "Purchase", "Roll"]
