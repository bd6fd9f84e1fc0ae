import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0001_initial'),
        ('characters', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='HouseRules',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('xp_price', models.PositiveIntegerField(default=1)),
                ('automatic_approval', models.BooleanField(default=False)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='mettle_rules', to='campaigns.campaign')),
            ],
            options={
                'verbose_name_plural': 'house rules',
            },
        ),
        migrations.CreateModel(
            name='Purchase',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=20)),
                ('name', models.CharField(max_length=120)),
                ('rank', models.PositiveIntegerField(help_text='After the step.')),
                ('price', models.PositiveIntegerField(help_text='In XP, as it was when asked for.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='purchases', to='characters.character')),
                ('entry', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.entry')),
                ('teacher', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.character')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Roll',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('who', models.TextField(help_text="A character's name, a ship's, or the GM's.")),
                ('label', models.TextField()),
                ('secret', models.BooleanField(default=False, help_text='Only GMs see it.')),
                ('taken_back', models.BooleanField(default=False)),
                ('sides', models.JSONField(help_text='Each a `Side`: who, what, score, multiplier and dice.')),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='%(app_label)s_rolls', to='campaigns.campaign')),
            ],
            options={
                'ordering': ['-id'],
                'indexes': [models.Index(fields=['campaign', '-id'], name='latest_mettle_rolls')],
            },
        ),
    ]
