from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("play", "0001_initial")]

    operations = [migrations.AddField(model_name="ship", name="gm_notes", field=models.TextField(blank=True))]
