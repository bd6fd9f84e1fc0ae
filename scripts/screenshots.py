"""Serves the demo from a throwaway folder, and photographs one sheet on a laptop and its training on a phone."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

PICTURE = Path("docs/images/sheet.png")
HEIGHT, GAP = 844, 24


@contextmanager
def demo() -> Iterator[tuple[str, str]]:
    """The site's address, and the Jedi's password."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "jedi", "serve", "--demo", "--port", "0", "--data-dir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            try:
                printed = "".join(takewhile(lambda line: "Ctrl-C" not in line, server.stdout))
                yield re.findall(r"http://\S+", printed)[0], re.findall(r"demo-tessa +(\S+)", printed)[0]
            finally:
                server.terminate()


def photograph(page: Page, width: int) -> Image.Image:
    page.set_viewport_size({"width": width, "height": HEIGHT})
    page.mouse.move(0, 0)
    return Image.open(io.BytesIO(page.screenshot()))


def main() -> None:
    with demo() as (address, password), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(address)
        page.get_by_label("Name").fill("demo-tessa")
        page.get_by_label("Password").fill(password)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Tessa Vhorn").click()
        page.wait_for_load_state()
        laptop = photograph(page, 1280)
        page.get_by_role("link", name="Raise control").click()
        page.wait_for_load_state()
        phone = photograph(page, 390)

    both = Image.new("RGBA", (laptop.width + GAP + phone.width, HEIGHT))
    both.paste(laptop, (0, 0))
    both.paste(phone, (laptop.width + GAP, 0))
    PICTURE.parent.mkdir(exist_ok=True)
    both.save(PICTURE, optimize=True)


if __name__ == "__main__":
    main()
