"""What a step of advancement costs, whether it is allowed, and what it changes."""

from d6.training.quotes import gain, quote
from d6.training.steps import Advance, Quote, Reason, Rule, Step

__all__ = ["Advance", "Quote", "Reason", "Rule", "Step", "gain", "quote"]
