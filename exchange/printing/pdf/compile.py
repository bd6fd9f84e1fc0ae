"""A program that prints the PDF of a folder's sheet.json. Typst can read nothing outside that folder."""

import shutil
import sys
from pathlib import Path

HERE = Path(__file__).parent


def compile_pdf(folder: Path) -> bytes:
    import typst

    for template in HERE.glob("*.typ"):
        shutil.copy(template, folder)
    fonts = typst.Fonts(include_system_fonts=False, font_paths=[HERE / "fonts"])
    return typst.compile(folder / "sheet.typ", root=folder, font_paths=fonts)


if __name__ == "__main__":
    sys.stdout.buffer.write(compile_pdf(Path(sys.argv[1])))
