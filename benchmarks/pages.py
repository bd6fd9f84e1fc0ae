"""A few pages through a real server, with real commits, on a small host and a large: `python -m benchmarks.pages`.

`benchmarks.breadth` times all the others.
"""

import re
from collections.abc import Callable
from itertools import cycle
from statistics import median
from time import perf_counter
from typing import NamedTuple

from benchmarks.stage.browser import Browser, text
from benchmarks.stage.host import hosted

ROUNDS, WARM_UP = 300, 20
STUDENT = {"control": "3D+1", "sense": "1D", "powers": ["Concentration"]}
CALCULATION = {"student": STUDENT, "teacher": {"control": "7D", "powers": ["Control Pain"]}, "skill": "control"}


class Work(NamedTuple):
    name: str
    target: float | None  # times the floor
    run: Callable[[], object]
    before: Callable[[], object] = lambda: None  # not timed


def works(browser: Browser, neighbour: Browser) -> list[Work]:
    sheet, train = browser.sheet, f"{browser.sheet}train/"
    # No quote repeats the one before it.
    pips = cycle(
        {"what": f"force:{skill}", "rush": str(n)} for n in range(5) for skill in ("control", "sense", "alter")
    )
    skills = cycle({"what": f"skill:{skill}", "rush": str(n)} for n in range(5) for skill in ("dodge", "search", "con"))
    teacher = re.findall(r'name="teacher" value="(\d+)"', text(browser.get(train)))[0]

    def anothers_roll() -> None:
        browser.open_sheet()
        neighbour.roll()

    return [
        Work("The floor", None, lambda: browser.get("/floor")),
        Work("A master's sheet", 3, lambda: browser.get(sheet)),
        Work("A quote, by the API", 15, lambda: browser.api("/quote/force", CALCULATION)),
        Work("A skill's quote, on the page", 15, lambda: browser.htmx(train, teacher="alone", **next(skills))),
        Work("A Force pip's quote, on the page", 15, lambda: browser.htmx(train, teacher=teacher, **next(pips))),
        Work("A roll", 5, browser.roll),
        Work("The sheet, fetched again after someone else's roll", 3, browser.refetch, anothers_roll),
        Work("The sheet after a change to the campaign", 8, lambda: browser.get(sheet), browser.receive_a_credit),
    ]


def timed(work: Work) -> float:
    work.before()
    start = perf_counter()
    work.run()
    return (perf_counter() - start) * 1000


def queries(browser: Browser, work: Work) -> int:
    work.before()
    browser.get("/queries")
    work.run()
    return int(browser.get("/queries"))


def first_load(browser: Browser) -> dict[str, int]:
    """The bytes sent for the sheet, for all that it links to, and for the modules that those import."""
    sent, wanted = {}, [browser.sheet]
    while wanted:
        content = browser.get(path := wanted.pop())
        sent[path] = len(content)
        named = re.findall(r'(?:src|href)="(/static/[^"]+)"', text(content))
        named += [f"/static/{module}" for module in re.findall(r'(?:from|import) "\./([^"]+)"', text(content))]
        wanted += set(named) - {*sent, *wanted}
    return sent


def main() -> None:
    with hosted() as usual, hosted(entries=10_000, campaigns=1_000) as large:
        browsers = [Browser(host.port, host.tables[0][0]) for host in (usual, large)]
        neighbours = [Browser(host.port, host.tables[0][1]) for host in (usual, large)]
        pairs = list(zip(*map(works, browsers, neighbours), strict=True))
        times: dict[Work, list[float]] = {work: [] for pair in pairs for work in pair}
        # Every work takes its turn in every round, so that whatever else the machine does falls on all alike.
        # The last changes the campaign, and the untimed visit that follows lets the others find it cached.
        for _ in range(WARM_UP + ROUNDS):
            for work in times:
                times[work].append(timed(work))
            for browser in browsers:
                browser.get(browser.sheet)
        typical = {work: median(each[WARM_UP:]) for work, each in times.items()}

        print("| Work | ms | × the floor | Target | Queries | Large host, ms | × usual | Queries |")
        print("|---|---|---|---|---|---|---|---|")
        for work, at_scale in pairs:
            ratio = typical[work] / typical[pairs[0][0]]
            verdict = f"≤ {work.target}: {'met' if ratio <= work.target else '**missed**'}" if work.target else ""
            cells = [work.name, f"{typical[work]:.1f}", f"{ratio:.1f}", verdict, queries(browsers[0], work)]
            cells += [f"{typical[at_scale]:.1f}", f"{typical[at_scale] / typical[work]:.2f}"]
            print("|", " | ".join(map(str, [*cells, queries(browsers[1], at_scale)])), "|")
        sent = first_load(browsers[0])
        print(f"\nFirst load: {sum(sent.values()) / 1000:.1f} kB in {len(sent)} files")
        print(*(f"  {size / 1000:5.1f} kB  {path}" for path, size in sent.items()), sep="\n")


if __name__ == "__main__":
    main()
