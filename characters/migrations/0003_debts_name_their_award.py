import pgtrigger
from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor


def link_debts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """0.1.0 named the award that a debt corrects only in its reason, so undoing the award left the debt standing."""
    Entry = apps.get_model("characters", "Entry")
    debts = Entry.objects.filter(kind="adjustment", cause=None, lines__currency="owed", lines__amount__gt=0)
    for debt in debts.filter(reason__regex=r"^Corrects award #[0-9]{1,9}$"):
        awards = Entry.objects.filter(character=debt.character_id, kind="award", undone_by=None, pk__lt=debt.pk)
        if award := awards.filter(sequence=debt.reason.partition("#")[2]).first():
            with pgtrigger.ignore("characters.Entry:append_only"):
                Entry.objects.filter(pk=debt.pk).update(cause=award)
    # Or a later migration in this transaction could not alter the table.
    schema_editor.connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("characters", "0002_forfeits")]
    operations = [migrations.RunPython(link_debts, migrations.RunPython.noop)]
