"""Times the move of a long campaign: `python -m benchmarks.archive [--entries N]`.

The tests' small campaign is given as many more entries, moves and rolls, and four dozen teachers with portraits.
"""

import argparse
import json
import resource
import tempfile
import time
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any

import django
from PIL import Image

from jedi.hosting import schema, startup

SMALL = Path(__file__).parents[1] / "tests/exchange/archive/fixtures/version-1/d6-campaign.json"
PORTRAITS = 48


def long_campaign(entries: int) -> bytes:
    file = json.loads(SMALL.read_bytes())

    def add(table: str, **row: Any) -> int:
        file[table].append(row | {"id": len(file[table]) + 1})
        return len(file[table])

    Image.effect_noise((640, 640), 10).convert("RGB").save(picture := BytesIO(), "WEBP", quality=82)
    teachers = [add("characters", name=f"Teacher {n}", kind="gm", status="active") for n in range(PORTRAITS)]
    for teacher in teachers:
        add("openings", character=teacher)
        add("entries", **file["entries"][0] | {"character": teacher, "changes": []})
        add("portraits", character=teacher, digest="0" * 16, image=b64encode(picture.getvalue()).decode())

    award = next(entry for entry in file["entries"] if entry["kind"] == "award")
    move, roll = next(move for move in file["moves"] if move.get("stake")), file["rolls"][0]
    for character in (party := teachers[:5]):
        for count in range(1, (each := entries // len(party)) + 1):
            entry = add("entries", **award | {"character": character, "sequence": count + 1, "event": None})
            add("lines", entry=entry, currency="cp", amount=1, balance=count)
            add("rolls", **roll | {"move": add("moves", **move | {"character": character, "entry": entry})})
        add("balances", character=character, currency="cp", amount=each)
    return json.dumps(file).encode()


@contextmanager
def timed(what: str) -> Iterator[None]:
    start, used = time.perf_counter(), time.process_time()
    yield
    print(f"{what:8} {time.perf_counter() - start:5.1f} s, of which {time.process_time() - used:4.1f} s in Python")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--entries", type=int, default=50_000)
    data = long_campaign(parser.parse_args().entries)
    with tempfile.TemporaryDirectory(prefix="jedi-benchmark-") as folder, startup.environment(Path(folder)):
        django.setup()
        schema.migrate()
        from campaigns.models import User
        from exchange.archive.exporting import export_campaign
        from exchange.archive.importing import import_campaign
        from exchange.archive.reading import read

        gm = User.objects.create_user("gm")
        with timed("read"):
            archive = read(data)
        del data
        with timed("import"):
            campaign = import_campaign(archive, by=gm)
        del archive
        with timed("export"):
            size = len(export_campaign(campaign, by=gm).to_bytes())
    print(f"{size / 2**20:.0f} MB of JSON; {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB of memory")


if __name__ == "__main__":
    main()
