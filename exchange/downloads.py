from django.http import HttpResponse
from django.utils.http import content_disposition_header

from d6.powers import slugify

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "pdf": "application/pdf",
    "txt": "text/plain; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
LONGEST_NAME = 50  # letters of any script, which a file system then takes at four bytes each


def download(content: bytes, subject: str, ending: str, nameless: str = "character") -> HttpResponse:
    name = slugify(subject)[:LONGEST_NAME].rstrip("-") or nameless
    headers = {"Content-Disposition": content_disposition_header(True, name + ending) or "attachment"}
    return HttpResponse(content, content_type=CONTENT_TYPES[ending.rpartition(".")[2]], headers=headers)
