"""Text stat blocks, in and out.

Reading goes by stages: `verbatim` sets quoted words aside, `markup` and `layouts` leave plain lines, `scanning` cuts
them at their labels, `blocks` groups the fields, and `characters` or `ships` reads each group.
"""

from exchange.formats.statblocks.reading import read
from exchange.formats.statblocks.writing import write

__all__ = ["read", "write"]
