"""Moves the secrets that release 0.1.0 imported into the open."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from exchange.formats.secrets import all_without_secrets, without_quoted_secrets, without_ship_secrets


def hide_secrets(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    for ship in apps.get_model("play", "Ship").objects.prefetch_related("weapons"):
        rows, secrets = [ship, *ship.weapons.all()], list[str]()
        notes = without_ship_secrets([row.notes for row in rows], secrets)
        if secrets:
            ship.gm_notes = "\n\n".join([ship.gm_notes, *secrets]).strip()
            for row, text in zip(rows, notes, strict=True):
                row.notes = text
                row.save()

    for opening in apps.get_model("characters", "Opening").objects.exclude(remarks=[]):
        opening.remarks = without_quoted_secrets(opening.remarks, secrets := [])
        if secrets:
            opening.save(update_fields=["remarks"])
            # The import put them in its author's notes too. Once a sheet is accepted, its player may be someone else.
            if (character := opening.character).owner and character.status in ("draft", "submitted"):
                note, _ = character.private_notes.get_or_create(author_id=character.owner.user_id)
                lacking = [text for text in secrets if text.removesuffix("…") not in " ".join(note.text.split())]
                note.text = "\n\n".join(filter(None, [note.text, *lacking]))
                note.save()

    for item in apps.get_model("exchange", "ImportedItem").objects.filter(saved_as="").exclude(kind="power"):
        written = item.written
        secrets = written.get("secrets", [])
        if item.kind == "ship":
            rows = [written, *written["weapons"]]
            notes = without_ship_secrets([*(row["notes"] for row in rows), "\n".join(written["unread"])], secrets)
            for row, text in zip(rows, notes, strict=False):
                row["notes"] = text
        written["unread"] = all_without_secrets(written["unread"], secrets)
        written["secrets"] = list(dict.fromkeys(secrets))
        item.save(update_fields=["written"])

    schema_editor.connection.check_constraints()  # or a later migration in this transaction couldn't alter these tables


class Migration(migrations.Migration):
    dependencies = [("exchange", "0001_initial"), ("characters", "0001_initial"), ("play", "0002_ship_gm_notes")]

    operations = [migrations.RunPython(hide_secrets, migrations.RunPython.noop)]
