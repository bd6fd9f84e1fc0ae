"""Read DATABASE_URL. No message repeats it, because it holds a password."""

import hashlib

import dj_database_url
import psycopg
from django.utils.text import slugify

from jedi.hosting.setup_error import SetupError

EXAMPLE = "postgres://user:password@host:5432/name"


def parse(url: str) -> dj_database_url.DBConfig:
    try:
        config = dj_database_url.parse(url)
    except ValueError:
        config = {}
    if config.get("ENGINE") != "django.db.backends.postgresql" or not config.get("NAME"):
        raise SetupError(
            f"DATABASE_URL should look like {EXAMPLE}, with any punctuation in the password percent-encoded. "
            "Correct it, or unset it to use a private database."
        )
    return config


def label(url: str) -> str:
    """Tells one database from another in a file's name, and outlasts a change of password."""
    config = parse(url)
    server = f"{config['HOST']}:{config['PORT'] or 5432}/{config['NAME']}"
    return f"{slugify(config['NAME'])}-{hashlib.sha256(server.encode()).hexdigest()[:6]}"


def probe(url: str) -> None:
    """Connect once. Django's pool would keep trying, and then report a timeout in place of the cause."""
    config = parse(url)
    parts = {"dbname": config["NAME"], "user": config["USER"], "password": config["PASSWORD"]}
    address = {"host": config["HOST"], "port": config["PORT"], "connect_timeout": 10}
    given = {name: str(value) for name, value in (parts | address | config.get("OPTIONS", {})).items() if value != ""}
    try:
        psycopg.connect(psycopg.conninfo.make_conninfo(**given)).close()
    except psycopg.Error as error:
        reason = " ".join(str(error).partition("\n")[0].split()).removeprefix("connection failed: ")
        raise SetupError(
            f"Can't reach the database ({reason}). "
            "Start it or correct DATABASE_URL, or unset that to use a private database."
        ) from error
