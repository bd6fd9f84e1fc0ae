"""Draw static/icons/, for a phone's home screen, from static/icon.svg. Run: scripts/python dev scripts/icons.py"""

import shutil
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

STATIC = Path(__file__).resolve().parent.parent / "static"
GROUND = "#0a0f18"
# Each one's side in pixels, the share of it that the die takes, and what is behind. Phones crop the last two.
ICONS = {
    "192": (192, 1, "none"),
    "512": (512, 1, "none"),
    "maskable": (512, 0.68, GROUND),
    "apple-touch": (180, 0.8, GROUND),
}


def main() -> None:
    die = (STATIC / "icon.svg").read_text()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for name, (side, share, behind) in ICONS.items():
            page.set_viewport_size({"width": side, "height": side})
            style = f"body {{ margin: 0; background: {behind} }} svg {{ display: block; scale: {share} }}"
            page.set_content(f"<!doctype html><style>{style}</style>{die}")
            drawn = Image.open(BytesIO(page.screenshot(omit_background=True)))
            drawn.quantize(64, Image.Quantize.FASTOCTREE).save(STATIC / "icons" / f"{name}.png", optimize=True)


if __name__ == "__main__":
    main()
