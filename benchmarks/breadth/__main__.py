"""Times every page, write, API route and command, on a five-year campaign and on one a tenth of its size. Linux only.

A time is the median processor time of Python and PostgreSQL, so other work on the machine counts for little. The floor
is the empty page of `benchmarks.pages`, fetched from a real server between the runs of each work. Works go through
Django's test client, so that they can be rolled back, and are then charged what the server adds to the floor. The wait
for the disk at a commit is left out, and savepoints count as queries.

`--size` names others: `tenfold` is fifty years, `party` has 40 players, and in `jedi` one Jedi has taken 1,000 steps.
The campaigns are kept in .breadth_cache/, and built again when a migration or the code that builds them changes.
"""

import argparse
import sys
from contextlib import ExitStack

from benchmarks.breadth import commands
from benchmarks.breadth.report import Row, statements, summary, table
from benchmarks.breadth.shapes import SHAPES
from benchmarks.breadth.sites import cache_folder, call, site
from benchmarks.breadth.works import TARGETS, WORKS


def options_given() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.breadth", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--only", action="append", metavar="SUBSTRING", help="the works with this in their names; may be repeated")
    add("--targets", action="store_true", help="just the works that have targets of their own")
    add("--size", action="append", choices=SHAPES, help="may be repeated; growth is from the first to the last")
    add("--cold", action="store_true", help="just the pages, each after a change that empties the campaign's cache")
    add("--commands", action="store_true", help="the commands of jedi-tracker, instead of the works")
    add("--queries", action="store_true", help="print each work's SQL")
    add("--profile", action="store_true", help="print the top of each work's profile")
    add("--runs", type=int, default=5, help="of each work at most, after one to warm up (default: 5)")
    options = parser.parse_args()
    wanted = [text.lower() for text in options.only or [""]]
    works = TARGETS if options.targets else WORKS
    options.works = [work for work in works if any(text in work.name.lower() for text in wanted)]
    if options.cold:
        options.works = [work.cold() for work in options.works if work.method == "GET" and work.before_each_run is None]
    if not options.works:
        parser.error("no work has such a name")
    if options.runs < 1:
        parser.error("--runs is at least 1")
    return options


def main() -> int:
    """Exits with 1 if a work failed to do its job. A missed target is only marked."""
    options, rows, failures = options_given(), [], []
    sizes, folder = options.size or ["tenth", "full"], cache_folder()
    with ExitStack() as stack:
        sites = {size: site(stack, folder / size) for size in sizes}
        for size, built in [(size, each.submit(call, "set_up", SHAPES[size])) for size, each in sites.items()]:
            print(f"{size}: {built.result()}", flush=True)
        if options.commands:
            print("", *commands.table({size: commands.seconds(folder / size) for size in sizes}), sep="\n")
            return 0
        for work in options.works:
            try:
                timings = [
                    each.submit(call, "measure", work, options.runs, options.profile and size == sizes[-1]).result()
                    for size, each in sites.items()
                ]
                rows.append(Row(work, timings))
            except RuntimeError as error:  # one broken work shouldn't cost the rest of the run
                failures.append(f"FAILED {work.name}\n    {error}")
    for work, timings in rows if options.queries or options.profile else ():
        print(f"\n## {work.name}", *statements(timings[-1].queries if options.queries else []), sep="\n")
        print(timings[-1].profile)
    for part in ([row for row in rows if row.work in TARGETS], [row for row in rows if row.work not in TARGETS]):
        if part:
            print("", *table(part), sep="\n")
    print("", *([summary(rows)] if rows else []), *failures, sep="\n")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
