"""Every house rule in players' words. The page, its form and the chronicle are all made from this."""

from d6.settings import creation, play, training
from d6.settings.setting import Setting

GROUPS = (*training.GROUPS, *creation.GROUPS, *play.GROUPS)
SETTINGS = {setting.name: setting for group in GROUPS for setting in group.settings}

__all__ = ["GROUPS", "SETTINGS", "Setting"]
