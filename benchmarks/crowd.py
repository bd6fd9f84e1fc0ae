"""Many people at once: `python -m benchmarks.crowd streams|users`. The method is in docs/performance.md."""

import argparse
import selectors
import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import median, quantiles
from time import monotonic, perf_counter, sleep

from benchmarks.stage.browser import Browser
from benchmarks.stage.host import Host, Seat, hosted

STREAMS, USERS, SEATS = 500, 200, 5
ROLLS = 300
THINKING = (2, 6)  # seconds between one user's clicks


def open_stream(host: Host, seat: Seat) -> socket.socket:
    stream = socket.create_connection(("127.0.0.1", host.port), timeout=30)
    request = f"GET /live/{seat.campaign} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: sessionid={seat.session}\r\n\r\n"
    stream.sendall(request.encode())
    hear(stream)  # it has seen no revision, so it is told at once
    return stream


def hear(stream: socket.socket) -> None:
    heard = b""
    while b"changed" not in heard:
        if not (more := stream.recv(4096)):
            raise ConnectionError("The stream was closed.")
        heard += more


def spread(milliseconds: list[float]) -> str:
    return f"median {median(milliseconds):.0f} ms, p95 {quantiles(milliseconds, n=20)[-1]:.0f} ms"


def streams(workers: int) -> None:
    with hosted(entries=20, tables=STREAMS // SEATS, workers=workers) as host:
        lines = {seat: open_stream(host, seat) for table in host.tables for seat in table}
        dice = Random(0)
        told, shown = [], []
        for _ in range(ROLLS):
            table = dice.choice(host.tables[:20])
            browsers = [Browser(host.port, seat) for seat in table]
            roller = Browser(host.port, table[0])  # a second connection, as the first will be refetching
            for browser in (*browsers, roller):
                browser.open_sheet()

            def watch(browser: Browser) -> tuple[float, float]:
                hear(lines[browser.seat])
                heard = perf_counter()
                browser.refetch()
                return heard, perf_counter()

            with ThreadPoolExecutor(SEATS) as pool:
                watchers = [pool.submit(watch, browser) for browser in browsers]
                start = perf_counter()
                roller.roll()
                heard, fetched = zip(*(watcher.result() for watcher in watchers), strict=True)
            assert min(heard) > start, "A stream spoke before the roll."
            told.append((max(heard) - start) * 1000)
            shown.append((max(fetched) - start) * 1000)
            for browser in (*browsers, roller):
                browser.connection.close()
        print(f"{len(lines)} streams. From the tap until the last at the table is told: {spread(told)}")
        print(f"Until the last has fetched the page that shows it: {spread(shown)}")


def click(browser: Browser, dice: Random) -> None:
    table = f"/campaigns/{browser.seat.campaign}/"
    clicks = {
        browser.open_sheet: 30,
        browser.roll: 20,
        lambda: browser.htmx(f"{browser.sheet}train/", what="force:sense", rush=str(dice.randrange(3))): 20,
        lambda: browser.get(table): 10,
        lambda: browser.get(f"{browser.sheet}ledger/"): 10,
        lambda: browser.get(f"{table}inbox/"): 5,
        browser.receive_a_credit: 5,
    }
    dice.choices(list(clicks), list(clicks.values()))[0]()


def megabytes(host: Host, workers: int) -> float:
    """The resident size of the largest worker."""
    pids = [host.pid]
    if workers > 1:
        pids = [
            int(pid) for task in Path(f"/proc/{host.pid}/task").glob("*/children") for pid in task.read_text().split()
        ]
    return max(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in pids) * 4096 / 1e6


def users(workers: int, minutes: int, count: int) -> None:
    with hosted(entries=1000, tables=count // SEATS, workers=workers) as host:
        seats = [seat for table in host.tables for seat in table]
        browsers = [Browser(host.port, seat) for seat in seats]
        for browser in browsers:
            browser.open_sheet()
            browser.connection.close()
        lines = [open_stream(host, seat) for seat in seats]
        end = monotonic() + 60 * minutes
        times: dict[str, list[float]] = {"clicks": [], "live fetches": []}
        errors: Counter[str] = Counter()

        def use(browser: Browser, line: socket.socket) -> None:
            dice = Random(browser.seat.session)
            next_click = monotonic() + dice.uniform(0, THINKING[1])
            with selectors.DefaultSelector() as selector:
                selector.register(line, selectors.EVENT_READ)
                while monotonic() < end:
                    stirred = selector.select(max(0, next_click - monotonic()))
                    if stirred and b"changed" not in (heard := line.recv(4096)) and heard:
                        continue
                    start = perf_counter()
                    try:
                        if stirred and not heard:
                            selector.unregister(line)
                            raise ConnectionError("A stream was closed.")
                        browser.refetch() if stirred else click(browser, dice)
                    except (OSError, RuntimeError) as error:
                        errors[str(error)] += 1
                    times["live fetches" if stirred else "clicks"].append((perf_counter() - start) * 1000)
                    browser.connection.close()
                    if not stirred:
                        next_click = monotonic() + dice.uniform(*THINKING)

        crowd = [threading.Thread(target=use, args=pair) for pair in zip(browsers, lines, strict=True)]
        for user in crowd:
            user.start()
        for minute in range(1, minutes + 1):
            sleep(60)
            print(
                f"Minute {minute}: the largest of {workers} workers holds {megabytes(host, workers):.0f} MB", flush=True
            )
        for user in crowd:
            user.join()
        for kind, each in times.items():
            print(f"{len(each):,} {kind}: {spread(each)}")
        print(f"{len(seats)} users, {errors.total()} errors", *errors.most_common(5), sep="\n  ")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("crowd", choices=["streams", "users"])
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--minutes", type=int, default=5, help="for which the users click")
    parser.add_argument("--users", type=int, default=USERS, help=f"{SEATS} to a table")
    options = parser.parse_args()
    if options.crowd == "streams":
        streams(options.workers)
    else:
        users(options.workers, options.minutes, options.users)
