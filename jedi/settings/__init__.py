"""Django's settings: `site` is the same everywhere, `host` comes from the environment."""

from jedi.settings.host import *  # noqa: F403
from jedi.settings.site import *  # noqa: F403
