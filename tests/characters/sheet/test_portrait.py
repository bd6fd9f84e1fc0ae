import struct
import zlib
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import ExifTags, Image

from campaigns.refusal import Refusal
from characters.sheet.pictures import MOST_BYTES, shrink
from tests.cast import fresh


def encoded(picture, format="PNG", **options):
    picture.save(file := BytesIO(), format, **options)
    return file.getvalue()


def claiming(width, height):
    """A tiny PNG whose header promises this many pixels."""
    png = encoded(Image.new("1", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def shrunk(content):
    return Image.open(BytesIO(shrink(BytesIO(content))))


def test_a_phones_photo_comes_out_small_upright_and_without_its_metadata():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "Telltale"
    photo = Image.new("L", (8000, 6000))
    photo.paste(255, (0, 0, 4000, 6000))
    small = shrunk(encoded(photo, "JPEG", exif=exif, comment="Telltale"))
    assert (small.format, small.size) == ("WEBP", (480, 640))
    assert small.getpixel((240, 10))[0] > 200 > small.getpixel((240, 630))[0]
    assert not {"exif", "xmp", "icc_profile", "comment"} & small.info.keys()


def test_transparency_and_deep_greys_survive():
    assert shrunk(encoded(Image.new("RGBA", (9, 9), (9, 9, 9, 0)))).getpixel((0, 0))[3] == 0
    assert shrunk(encoded(Image.new("I;16", (9, 9), 0x8000))).getpixel((0, 0))[0] == pytest.approx(128, abs=3)


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: bytes(MOST_BYTES + 1), "limit of 25 MB"),
        (lambda: claiming(6000, 6000), "megapixels"),
        (lambda: claiming(100_000, 100_000), "megapixels"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a picture"),
        (lambda: encoded(Image.effect_noise((99, 99), 50), "JPEG")[:999], "not a picture"),
    ],
    ids=["too large", "too many pixels", "a bomb", "not a picture", "cut short"],
)
def test_a_bad_file_is_refused_with_the_limit(make, advice):
    with pytest.raises(Refusal, match=advice):
        shrink(BytesIO(make()))


def test_a_portrait_is_cached_under_its_own_address_and_outlives_a_bad_upload(table, ana, signed_in):
    client = signed_in(table.player)

    def upload(content):
        return client.post(reverse("hang_portrait", args=[ana.pk]), {"picture": SimpleUploadedFile("a.png", content)})

    upload(encoded(Image.new("RGB", (9, 9), "red")))
    address = fresh(ana).portrait.get_absolute_url()
    assert upload(b"text").status_code == 422
    served = signed_in(table.other).get(address)
    assert (served["Content-Type"], served["Cache-Control"]) == ("image/webp", "private, max-age=31536000, immutable")
    assert client.get(address, headers={"If-None-Match": served["ETag"]}).status_code == 304

    upload(encoded(Image.new("RGB", (9, 9), "blue")))
    assert fresh(ana).portrait.get_absolute_url() != address
    assert client.get(address)["Cache-Control"] == "private, no-cache"
    client.post(reverse("take_portrait_down", args=[ana.pk]))
    assert client.get(address).status_code == 404
