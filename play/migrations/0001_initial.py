import django.db.models.deletion
import django.db.models.functions.text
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
            name='Move',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('summary', models.TextField()),
                ('outcome', models.JSONField(default=list, help_text='What came of it, a sentence each.')),
                ('before', models.JSONField()),
                ('after', models.JSONField()),
                ('stake', models.JSONField(help_text='What hangs on its rolls, to settle again if a die is bought.', null=True)),
                ('taken_back', models.BooleanField(default=False)),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('adds_to', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='additions', to='play.move')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='moves', to='characters.character')),
                ('entry', models.OneToOneField(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='move', to='characters.entry')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Fight',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('round', models.PositiveIntegerField(default=1)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.campaign')),
                ('endings', models.ManyToManyField(help_text='The moves by which characters have ended this round for themselves.', related_name='+', to='play.move')),
            ],
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('condition', "A power's Dark Side Point"), ('lure', 'The lure accepted'), ('fall', 'A roll to fall')], max_length=10)),
                ('text', models.TextField(help_text="It follows the character's name.")),
                ('points', models.PositiveBigIntegerField(help_text='The DSP at stake or, for a fall, the total reached.')),
                ('die', models.PositiveSmallIntegerField(help_text="A fall's roll, once it is made.", null=True)),
                ('closed', models.BooleanField(default=False)),
                ('cause', models.ForeignKey(help_text="A fall's new DSP.", null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.entry')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='characters.character')),
                ('move', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='play.move')),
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
                ('round', models.PositiveIntegerField(help_text='Of the fight that was running.', null=True)),
                ('terms', models.JSONField(help_text='[cause, dice, pips] each. A note has none.')),
                ('outcome', models.JSONField(default=list, help_text='The harm or healing that came of it, a sentence each.')),
                ('difficulty', models.PositiveIntegerField(null=True)),
                ('lure', models.CharField(blank=True, choices=[('accepted', 'accepted'), ('refused', 'refused')], max_length=10)),
                ('most_character_points', models.PositiveSmallIntegerField(default=0)),
                ('plain', models.JSONField()),
                ('wild', models.JSONField()),
                ('removes', models.BooleanField(help_text='Whether a wild 1 takes the highest other die away.')),
                ('bought', models.JSONField(default=list, help_text="[move, faces] for each Character Point's die.")),
                ('returned', models.JSONField(default=list, help_text='The faces of each die taken back, next to be bought first.')),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rolls', to='campaigns.campaign')),
                ('move', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='rolls', to='play.move')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='Combatant',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('initiative', models.IntegerField(null=True)),
                ('acted', models.BooleanField(default=False, help_text='In this round.')),
                ('hidden', models.BooleanField(default=False, help_text='From the players.')),
                ('name', models.CharField(blank=True, max_length=100)),
                ('perception', models.PositiveSmallIntegerField(default=0)),
                ('strength', models.PositiveSmallIntegerField(default=0)),
                ('energy_armor', models.PositiveSmallIntegerField(default=0)),
                ('physical_armor', models.PositiveSmallIntegerField(default=0)),
                ('injuries', models.JSONField(default=list, help_text='The wound and the stuns of each of them.')),
                ('last_hit', models.JSONField(help_text='Whose `number` took it, and their injury `before` it.', null=True)),
                ('character', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='characters.character')),
                ('fight', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='combatants', to='play.fight')),
                ('hit_roll', models.ForeignKey(help_text='That hit, until it is taken back.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='play.roll')),
                ('roll', models.ForeignKey(help_text='That gave the initiative.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='combatants', to='play.roll')),
            ],
            options={
                'ordering': [models.OrderBy(models.F('initiative'), descending=True, nulls_last=True), 'id'],
            },
        ),
        migrations.CreateModel(
            name='Ship',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('craft', models.CharField(blank=True, max_length=100)),
                ('scale', models.CharField(max_length=20)),
                ('skill', models.CharField(help_text='What it is piloted with.', max_length=120)),
                ('maneuverability', models.PositiveSmallIntegerField(default=0)),
                ('hull', models.PositiveSmallIntegerField()),
                ('shields', models.PositiveSmallIntegerField(default=0)),
                ('notes', models.TextField(blank=True)),
                ('raw_wear', models.JSONField(db_column='wear', default=dict)),
                ('last_hit', models.JSONField(help_text='Its margin and the wear before it, while it can be taken back.', null=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='ships', to='campaigns.campaign')),
                ('hit_roll', models.ForeignKey(help_text='That hit, in the log.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='play.roll')),
            ],
            options={
                'ordering': [django.db.models.functions.text.Lower('name'), 'id'],
            },
        ),
        migrations.CreateModel(
            name='ShipWeapon',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('skill', models.CharField(max_length=120)),
                ('scale', models.CharField(blank=True, help_text="Where it is not the ship's.", max_length=20)),
                ('fire_control', models.PositiveSmallIntegerField(default=0)),
                ('damage', models.PositiveSmallIntegerField()),
                ('notes', models.CharField(blank=True, max_length=200)),
                ('working', models.BooleanField(default=True)),
                ('ship', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='weapons', to='play.ship')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='State',
            fields=[
                ('character', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='state', serialize=False, to='characters.character')),
                ('raw_condition', models.JSONField(db_column='condition', default=dict)),
                ('last_move', models.ForeignKey(help_text='While it can be taken back, or added to.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='play.move')),
            ],
        ),
        migrations.AddIndex(
            model_name='roll',
            index=models.Index(fields=['campaign', '-id'], name='latest_rolls'),
        ),
        migrations.AddConstraint(
            model_name='combatant',
            constraint=models.UniqueConstraint(fields=('fight', 'character'), name='one_place_each'),
        ),
    ]
