import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='OwnPower',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60)),
                ('is_own', models.BooleanField(help_text='Added by the campaign, even if the catalogue later takes the name.')),
                ('patch', models.TextField(default='{}', help_text='A JSON merge patch on `powers.own.values.values_of`.')),
                ('secret', models.BooleanField(default=False, help_text='Only GMs see it, until the party finds it.')),
                ('hidden', models.BooleanField(default=False, help_text='It is not in this campaign.')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='own_powers', to='campaigns.campaign')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('campaign', 'name'), name='one_own_power_a_name')],
            },
        ),
    ]
