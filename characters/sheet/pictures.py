"""Turns an uploaded picture into a small one that holds nothing but its pixels."""

from io import BytesIO
from math import ceil
from typing import IO

from PIL import Image, ImageOps
from PIL.ExifTags import Base
from PIL.JpegImagePlugin import JpegImageFile

from campaigns.refusal import Code, Refusal

MOST_MEGABYTES = 25
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
# Each takes about 150 MB to decode, but for a plain JPEG, which is decoded at an eighth of its size.
MOST_MEGAPIXELS = {"JPEG": 80, "progressive JPEG": 25, "PNG": 25, "GIF": 25, "WEBP": 9}
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
LONGEST_SIDE = 640
PIXELS_A_STRIP = 1_000_000

TOO_LARGE = f"That file is over the limit of {MOST_MEGABYTES} MB. Choose a smaller one, or a screenshot of it."
TOO_MANY_PIXELS = (
    "That picture is over the limit of {JPEG} megapixels for a plain JPEG, {WEBP} for a WebP, "
    "or {PNG} for other kinds. Scale it down first."
).format_map(MOST_MEGAPIXELS)
NOT_A_PICTURE = "That file is not a picture that can be read. Choose a JPEG, PNG, WebP or GIF."


def shrink(file: IO[bytes]) -> bytes:
    """The picture as a WebP, upright, without the camera's metadata."""
    if file.seek(0, 2) > MOST_BYTES:
        raise Refusal(TOO_LARGE, field="picture", code=Code.UNREADABLE)
    file.seek(0)
    try:
        picture = _decode(file)
    except Image.DecompressionBombError:
        raise Refusal(TOO_MANY_PIXELS, field="picture", code=Code.UNREADABLE) from None
    except Exception as error:  # Pillow's decoders raise all sorts on a damaged file
        raise Refusal(NOT_A_PICTURE, field="picture", code=Code.UNREADABLE) from error
    picture.info.clear()
    picture.save(small := BytesIO(), "WEBP", quality=82, method=2)  # under half the usual time, for 5% more bytes
    return small.getvalue()


def _decode(file: IO[bytes]) -> Image.Image:
    # Opening reads only the header, so the size is known before any memory is spent.
    with Image.open(file, formats=FORMATS) as opened:
        if opened.width * opened.height > MOST_MEGAPIXELS[_kind(opened)] * 1_000_000:
            raise Image.DecompressionBombError
        opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        picture = _reduced(opened)
        picture.getexif()[Base.Orientation] = opened.getexif().get(Base.Orientation, 1)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return ImageOps.exif_transpose(picture)


def _kind(opened: Image.Image) -> str:
    if isinstance(opened, JpegImageFile):  # a phone's may be an MPO
        return "progressive JPEG" if opened.info.get("progressive") else "JPEG"
    return str(opened.format)


def _reduced(picture: Image.Image) -> Image.Image:
    """To under four times its final size. A strip at a time, since each step copies all that it is given."""
    factor = max(max(picture.size) // (2 * LONGEST_SIDE), 1)
    rows = max(PIXELS_A_STRIP // picture.width // factor, 1) * factor
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if factor == 1 and picture.mode != "I;16":
        (converted := picture.convert(mode)).info.clear()
        return converted
    reduced = Image.new(mode, (ceil(picture.width / factor), ceil(picture.height / factor)))
    for top in range(0, picture.height, rows):
        strip = picture.crop((0, top, picture.width, min(top + rows, picture.height)))
        if strip.mode == "I;16":  # converting would clip its greys to white
            strip = strip.point(lambda grey: grey / 256)
        reduced.paste(strip.convert(mode).reduce(factor), (0, top // factor))
    return reduced
