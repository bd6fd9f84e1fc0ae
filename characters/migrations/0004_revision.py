from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('characters', '0003_debts_name_their_award'),
    ]

    operations = [
        migrations.AddField(
            model_name='character',
            name='revision',
            field=models.PositiveBigIntegerField(default=0, help_text="The campaign's, when players last saw it change."),
        ),
        migrations.AddIndex(
            model_name='training',
            index=models.Index(condition=models.Q(('state__in', ['pending', 'approved'])), fields=['character'], name='open_steps'),
        ),
    ]
