import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('play', '0002_outcomes'),
    ]

    operations = [
        migrations.AddField(
            model_name='combatant',
            name='energy_armor',
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='combatant',
            name='hit_roll',
            field=models.ForeignKey(help_text='That hit, until it is taken back.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='play.roll'),
        ),
        migrations.AddField(
            model_name='combatant',
            name='injuries',
            field=models.JSONField(default=list, help_text='The wound and the stuns of each of them.'),
        ),
        migrations.AddField(
            model_name='combatant',
            name='last_hit',
            field=models.JSONField(help_text='Whose `number` took it, and their injury `before` it.', null=True),
        ),
        migrations.AddField(
            model_name='combatant',
            name='physical_armor',
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='combatant',
            name='strength',
            field=models.PositiveSmallIntegerField(default=0),
        ),
    ]
