"""Turns an uploaded picture into a small one that holds nothing but its pixels."""

from io import BytesIO
from typing import IO

from PIL import Image, ImageOps
from PIL.JpegImagePlugin import JpegImageFile

from campaigns.refusal import Refusal

MOST_MEGABYTES = 25
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
# A JPEG can be decoded at an eighth of its size. Anything else is decoded whole, at four bytes a pixel.
MOST_JPEG_MEGAPIXELS = 80
MOST_OTHER_MEGAPIXELS = 25
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
LONGEST_SIDE = 640

TOO_LARGE = f"That file is over the limit of {MOST_MEGABYTES} MB. Choose a smaller one, or a screenshot of it."
TOO_MANY_PIXELS = (
    f"That picture is over the limit of {MOST_JPEG_MEGAPIXELS} megapixels for a JPEG, "
    f"or {MOST_OTHER_MEGAPIXELS} for other kinds. Scale it down first."
)
NOT_A_PICTURE = "That file is not a picture that can be read. Choose a JPEG, PNG, WebP or GIF."


def shrink(file: IO[bytes]) -> bytes:
    """The picture as a WebP, upright, without the camera's metadata."""
    if file.seek(0, 2) > MOST_BYTES:
        raise Refusal(TOO_LARGE, field="picture")
    file.seek(0)
    try:
        picture = _decode(file)
    except Image.DecompressionBombError:
        raise Refusal(TOO_MANY_PIXELS, field="picture") from None
    except Exception as error:  # Pillow's decoders raise all sorts on a damaged file
        raise Refusal(NOT_A_PICTURE, field="picture") from error
    picture.info.clear()
    picture.save(small := BytesIO(), "WEBP", quality=82)
    return small.getvalue()


def _decode(file: IO[bytes]) -> Image.Image:
    # Opening reads only the header, so the size is known before any memory is spent.
    with Image.open(file, formats=FORMATS) as opened:
        most = MOST_JPEG_MEGAPIXELS if isinstance(opened, JpegImageFile) else MOST_OTHER_MEGAPIXELS
        if opened.width * opened.height > most * 1_000_000:
            raise Image.DecompressionBombError
        opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        picture = ImageOps.exif_transpose(opened)
    if picture.mode == "I;16":  # converting would clip its greys to white
        picture = picture.point(lambda grey: grey / 256)
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return picture
