from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0002_ship_gm_notes")]

    operations = [
        migrations.AddField(
            model_name="roll",
            name="key",
            field=models.TextField(
                blank=True, help_text="Who rolled for what. The same roll made again has the same key."
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="kept",
            field=models.BooleanField(default=False, help_text="A player took it back, and has yet to make it again."),
        ),
        migrations.AddField(
            model_name="roll",
            name="spare",
            field=models.JSONField(
                default=list, help_text="Plain dice that were kept for it, and that its pool left over."
            ),
        ),
        migrations.AddField(
            model_name="roll",
            name="first_thrown_at",
            field=models.DateTimeField(null=True, help_text="Set if its dice are those of a roll taken back."),
        ),
        migrations.AddIndex(
            model_name="roll",
            index=models.Index(condition=models.Q(("kept", True)), fields=["campaign"], name="kept_rolls"),
        ),
    ]
