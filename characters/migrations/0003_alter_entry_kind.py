from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('characters', '0002_apprenticeship_agreed_by'),
    ]

    operations = [
        migrations.AlterField(
            model_name='entry',
            name='kind',
            field=models.CharField(choices=[('opening', 'Opening sheet'), ('correction', 'Correction'), ('adjustment', 'Adjustment'), ('award', 'Award'), ('downtime', 'Downtime'), ('lapse', 'Lapsed days'), ('payment', 'Payment'), ('purchase', 'Bought with XP'), ('rush', 'Rush'), ('refund', 'Refund'), ('days', 'Days trained'), ('gain', 'Finished training'), ('failed_roll', 'Failed attribute roll'), ('teachers_dsp', "Teacher's Dark Side Point"), ('credits', 'Credits spent or received'), ('play', 'Spent or gained in play'), ('call', 'Called on the dark side'), ('dark_side', 'Dark Side Point from the GM'), ('settlement', 'Force Point settled'), ('began_atoning', 'Began to atone'), ('stopped_atoning', 'Stopped atoning'), ('atonement', 'Atonement'), ('fall', 'Fall to the dark side'), ('redemption', 'Redemption'), ('override', 'Override'), ('undo', 'Undo')], max_length=20),
        ),
    ]
