from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('characters', '0004_training_newly_held'),
    ]

    operations = [
        migrations.AddField(
            model_name='character',
            name='template',
            field=models.CharField(blank=True, help_text='Any words: no rule rests on them.', max_length=100, verbose_name='type'),
        ),
    ]
