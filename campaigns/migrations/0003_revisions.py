import uuid
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0002_plain_names'),
    ]

    operations = [
        migrations.RenameField('campaign', 'stamp', 'cache_revision'),
        migrations.AddField(
            model_name='campaign',
            name='rules_revision',
            field=models.UUIDField(default=uuid.uuid4, help_text='New whenever its own rules may have changed.'),
        ),
        migrations.AlterField(
            model_name='campaign',
            name='cache_revision',
            field=models.UUIDField(default=uuid.uuid4, help_text='New with each change but a roll, a round or a wound.'),
        ),
    ]
