"""What a PDF costs. Run it on Linux, as `python -m benchmarks.pdf`."""

import os
import resource
from pathlib import Path

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "jedi.settings"
django.setup()

from exchange.printing.pdf import Paper, typeset  # noqa: E402
from exchange.printing.printout.cards import card, common_tables  # noqa: E402
from exchange.printing.printout.parts import Block, Body, Line, Printout  # noqa: E402
from powers.catalogue import built_in  # noqa: E402


def sheet(powers: int) -> Printout:
    known = list(built_in().values())[:powers]
    blocks = [Block("Dexterity", "3D", [Line("blaster", "4D+1")] * 7)] * 6
    cards = [card(power, changed=False) for power in known]
    return Printout("Ana", "Human", "", "", Body(blocks=blocks, cards=cards, card_tables=common_tables(known)), ())


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def main() -> None:
    print("| Powers | CPU, s | The child's peak, MB | The worker's growth, MB | File, kB |\n|---|---|---|---|---|")
    # The kernel keeps only the highest peak of all children, so the sheets go from small to large.
    for powers in (0, 10, 60, len(built_in())):
        printout = sheet(powers)
        before, held = resource.getrusage(resource.RUSAGE_CHILDREN), resident_megabytes()
        size = len(typeset(printout, Paper.A4))
        after, growth = resource.getrusage(resource.RUSAGE_CHILDREN), resident_megabytes() - held
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        print(f"| {powers} | {seconds:.2f} | {after.ru_maxrss * 1024 / 1e6:.0f} | {growth:.1f} | {size // 1000} |")


if __name__ == "__main__":
    main()
