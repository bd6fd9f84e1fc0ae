from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('characters', '0003_alter_entry_kind'),
    ]

    operations = [
        migrations.AddField(
            model_name='training',
            name='newly_held',
            field=models.IntegerField(default=0, help_text='Added by the last start, in case it is called off.'),
        ),
    ]
