import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('play', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='roll',
            name='outcome',
            field=models.JSONField(default=list, help_text='The harm or healing that came of it, a sentence each.'),
        ),
        migrations.AddField(
            model_name='ship',
            name='hit_roll',
            field=models.ForeignKey(help_text='That hit, in the log.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='play.roll'),
        ),
        migrations.AlterField(
            model_name='roll',
            name='terms',
            field=models.JSONField(help_text='[cause, dice, pips] each. A note has none.'),
        ),
    ]
