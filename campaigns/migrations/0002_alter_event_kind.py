from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaigns', '0001_initial'),
    ]

    operations = [
        migrations.AlterField(
            model_name='event',
            name='kind',
            field=models.CharField(choices=[('adventure_started', 'Adventure Started'), ('adventure_ended', 'Adventure Ended'), ('adventure_corrected', 'Adventure Corrected'), ('adventure_called_off', 'Adventure Called Off'), ('adventure_reopened', 'Adventure Reopened'), ('award', 'Award'), ('dark_side', 'Dark Side'), ('downtime', 'Downtime'), ('joined', 'Joined'), ('left', 'Left'), ('retirement', 'Retirement'), ('rules_changed', 'Rules Changed'), ('undo', 'Undo')], max_length=20),
        ),
    ]
