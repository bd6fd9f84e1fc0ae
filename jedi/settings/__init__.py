"""Django's settings: `site` is the same everywhere, and the others come from the environment."""

from jedi.settings.host import *  # noqa: F403
from jedi.settings.mail import *  # noqa: F403
from jedi.settings.public import *  # noqa: F403
from jedi.settings.site import *  # noqa: F403
