"""Back up the demo from a throwaway database, and note beside the file what a restore must find."""

import hashlib
import json
import os
import sys
import tempfile
from io import BytesIO
from pathlib import Path

import django
from PIL import Image

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT))

from exchange.snapshot import snapshot  # noqa: E402
from jedi import __version__  # noqa: E402
from jedi.hosting import schema, startup  # noqa: E402
from jedi.hosting.backup import writing  # noqa: E402

RELEASED = CHECKOUT / "tests/jedi/hosting/backup/released"
GM = {"username": "fixture-gm", "password": "this is no secret"}


def main() -> None:
    for name in ("DATABASE_URL", "SECRET_KEY", "PUBLIC_URL"):
        os.environ.pop(name, None)
    RELEASED.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, startup.environment(Path(folder)):
        django.setup()
        schema.migrate()
        expected = set_the_scene()
        with snapshot():
            manifest = writing.save(RELEASED / f"{__version__}.zip", __version__)
    (RELEASED / f"{__version__}.json").write_text(json.dumps(expected, indent=2) + "\n")
    print(f"Wrote {RELEASED / __version__}.zip from PostgreSQL {manifest.postgresql}.")


def set_the_scene() -> dict[str, object]:
    from campaigns.models import Invitation, User
    from characters.models import Character, Entry, Portrait
    from jedi import demo

    demo.build()
    Invitation.objects.all().close()
    for user in User.objects.all():
        user.set_unusable_password()
        user.save()
    gm = User.objects.get(username="demo-gm")
    gm.username = GM["username"]
    gm.set_password(GM["password"])
    gm.save()

    characters = Character.objects.visible_to(gm).order_by("pk")
    Image.radial_gradient("L").save(picture := BytesIO(), "PNG")
    Portrait.objects.set_portrait(characters[0], picture, by=gm)
    portrait = Portrait.objects.get(character=characters[0])
    return {
        "gm": GM,
        "entries": Entry.objects.count(),
        "balances": {character.get_absolute_url(): character.balances() for character in characters},
        "portrait": {"address": portrait.get_absolute_url(), "sha256": hashlib.sha256(portrait.image).hexdigest()},
    }


if __name__ == "__main__":
    main()
