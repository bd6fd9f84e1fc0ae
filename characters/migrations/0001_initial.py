import campaigns.models.invitation
import django.db.models.deletion
import django.db.models.functions.text
import pgtrigger.compiler
import pgtrigger.migrations
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('campaigns', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Character',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('player', "Player's character"), ('gm', 'GM character'), ('creature', 'Creature'), ('holocron', 'Holocron'), ('text', 'Text')], default='player', max_length=10)),
                ('status', models.CharField(choices=[('draft', 'Draft'), ('submitted', 'Waiting for the GM'), ('active', 'Active'), ('retired', 'Retired')], default='draft', max_length=10)),
                ('name', models.CharField(max_length=100)),
                ('template', models.CharField(blank=True, help_text='Any words: no rule rests on them.', max_length=100, verbose_name='type')),
                ('species', models.CharField(blank=True, max_length=50)),
                ('past_teachers', models.CharField(blank=True, help_text='From before the opening sheet.', max_length=300)),
                ('player_name', models.CharField(blank=True, help_text='Who plays it, while the GM keeps the sheet.', max_length=150)),
                ('used_skills', models.JSONField(default=list, help_text='The names of those used in the last adventure.')),
                ('cleared_skills', models.JSONField(default=list, help_text='Those ticked before it began, in case it is called off.')),
                ('arrived_at', models.DateTimeField(help_text='When it came with a ledger from another campaign.', null=True)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='characters', to='campaigns.campaign')),
                ('claimant', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='claims', to='campaigns.member')),
                ('owner', models.ForeignKey(help_text='With none, the GM keeps the sheet.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='characters', to='campaigns.member')),
            ],
            options={
                'ordering': [django.db.models.functions.text.Lower('name'), 'id'],
            },
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('sequence', models.PositiveIntegerField()),
                ('kind', models.CharField(choices=[('opening', 'Opening sheet'), ('correction', 'Correction'), ('adjustment', 'Adjustment'), ('award', 'Award'), ('downtime', 'Downtime'), ('lapse', 'Lapsed days'), ('payment', 'Payment'), ('purchase', 'Bought with XP'), ('rush', 'Rush'), ('refund', 'Refund'), ('days', 'Days trained'), ('gain', 'Finished training'), ('failed_roll', 'Failed attribute roll'), ('teachers_dsp', "Teacher's Dark Side Point"), ('credits', 'Credits spent or received'), ('play', 'Spent or gained in play'), ('call', 'Called on the dark side'), ('dark_side', 'Dark Side Point from the GM'), ('settlement', 'Force Point settled'), ('began_atoning', 'Began to atone'), ('stopped_atoning', 'Stopped atoning'), ('atonement', 'Atonement'), ('fall', 'Fall to the dark side'), ('redemption', 'Redemption'), ('override', 'Override'), ('undo', 'Undo')], max_length=20)),
                ('summary', models.TextField()),
                ('reason', models.TextField(blank=True, help_text="In the actor's own words.")),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('day', models.PositiveIntegerField(help_text="A day of the campaign's calendar.")),
                ('elsewhere', models.CharField(blank=True, help_text='Where and when it was written, if that was in another campaign.', max_length=300)),
                ('raw_changes', models.JSONField(db_column='changes', default=list, help_text='[kind, name, before, after] each.')),
                ('days_atoned', models.PositiveSmallIntegerField(default=0, help_text='What an atonement took, under the rule then.')),
                ('actor', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('adventure', models.ForeignKey(help_text='The last one begun.', null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='entries', to='campaigns.adventure')),
                ('cause', models.ForeignKey(help_text='Undoing that undoes this.', null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='consequences', to='characters.entry')),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='entries', to='characters.character')),
                ('event', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='entries', to='campaigns.event')),
                ('undoes', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='undone_by', to='characters.entry')),
            ],
            options={
                'verbose_name_plural': 'entries',
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Armor',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('notes', models.TextField(blank=True)),
                ('price', models.PositiveBigIntegerField(help_text='In credits, whether or not it was paid.', null=True)),
                ('physical', models.PositiveSmallIntegerField(default=0, help_text='Pips added to Strength, to resist damage.')),
                ('energy', models.PositiveSmallIntegerField(default=0)),
                ('penalties', models.JSONField(default=dict, help_text='The pips that each attribute loses while it is worn.')),
                ('worn', models.BooleanField(default=True)),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='characters.character')),
                ('purchase', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.entry')),
            ],
            options={
                'ordering': [django.db.models.functions.text.Lower('name'), 'id'],
                'abstract': False,
                'default_related_name': 'armors',
            },
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('notes', models.TextField(blank=True)),
                ('price', models.PositiveBigIntegerField(help_text='In credits, whether or not it was paid.', null=True)),
                ('quantity', models.PositiveIntegerField(default=1)),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='characters.character')),
                ('purchase', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.entry')),
            ],
            options={
                'ordering': [django.db.models.functions.text.Lower('name'), 'id'],
                'abstract': False,
                'default_related_name': 'items',
            },
        ),
        migrations.CreateModel(
            name='Opening',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('raw_numbers', models.JSONField(db_column='numbers', default=dict)),
                ('raw_under_way', models.JSONField(db_column='under_way', null=True)),
                ('broken_limits', models.JSONField(default=list, help_text='The limits on a new character that it goes past.')),
                ('remarks', models.JSONField(default=list, help_text='What was matched, assumed or not read, if it was imported.')),
                ('revision', models.PositiveIntegerField(default=0, help_text='Counts changes, so that a GM accepts what they saw.')),
                ('note', models.TextField(blank=True, help_text='Why it was sent back.')),
                ('character', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='opening', to='characters.character')),
            ],
        ),
        migrations.CreateModel(
            name='Draft',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('template', models.CharField(blank=True, max_length=50)),
                ('whose', models.CharField(choices=[('kept', "A player's, and I keep the sheet"), ('own', 'My own, in the party'), ('gm', 'A GM character'), ('creature', 'A creature')], default='own', max_length=10)),
                ('name', models.CharField(blank=True, max_length=100)),
                ('player_name', models.CharField(blank=True, max_length=150)),
                ('raw_build', models.JSONField(db_column='build')),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='drafts', to='campaigns.member')),
                ('opening', models.OneToOneField(help_text='Once sent.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='draft', to='characters.opening')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='OwnSkill',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50)),
                ('attribute', models.CharField(choices=[('dexterity', 'Dexterity'), ('knowledge', 'Knowledge'), ('mechanical', 'Mechanical'), ('perception', 'Perception'), ('strength', 'Strength'), ('technical', 'Technical'), ('force', 'The Force')], max_length=20)),
                ('advanced', models.BooleanField(default=False)),
                ('needs', models.CharField(blank=True, help_text='As `d6.skills.parse_needs` reads it.', max_length=1000)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='own_skills', to='campaigns.campaign')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='OwnSpecies',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50)),
                ('row', models.JSONField(help_text='With the columns of the built-in table, so that one reader serves both.')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='own_species', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='OwnTemplate',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=50)),
                ('row', models.JSONField(help_text='With the columns of the built-in table, so that one reader serves both.')),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='own_templates', to='campaigns.campaign')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='PinnedPlan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('powers', models.JSONField(default=list)),
                ('skills', models.JSONField(default=dict, help_text="Each Force skill's rating, in pips.")),
                ('needed', models.PositiveIntegerField(help_text='The pips and picks that were missing when it was pinned.')),
                ('character', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='pinned_plan', to='characters.character')),
            ],
        ),
        migrations.CreateModel(
            name='Portrait',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('image', models.BinaryField(help_text='A WebP.')),
                ('digest', models.CharField(help_text='Part of its address, so that browsers may keep it.', max_length=16)),
                ('character', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='portrait', to='characters.character')),
            ],
            options={
                'base_manager_name': 'objects',
            },
        ),
        migrations.CreateModel(
            name='PrivateNote',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField(blank=True)),
                ('author', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='private_notes', to='characters.character')),
            ],
        ),
        migrations.CreateModel(
            name='Profile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('quote', models.TextField(blank=True)),
                ('description', models.TextField(blank=True)),
                ('personality', models.TextField(blank=True)),
                ('background', models.TextField(blank=True)),
                ('objectives', models.TextField(blank=True)),
                ('connections', models.TextField(blank=True)),
                ('abilities', models.TextField(blank=True, help_text="Special abilities beyond the species' own.")),
                ('kin', models.TextField(blank=True, help_text='Force-sensitive relatives.')),
                ('midichlorians', models.PositiveIntegerField(null=True)),
                ('count_is_secret', models.BooleanField(default=False, help_text='Then only a GM sees the midi-chlorian count.')),
                ('gm_notes', models.TextField(blank=True)),
                ('character', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='profile', to='characters.character')),
            ],
        ),
        migrations.CreateModel(
            name='ShareLink',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('token', models.CharField(default=campaigns.models.invitation.new_token, max_length=64, unique=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='share_links', to='characters.character')),
                ('maker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.member')),
                ('owner', models.ForeignKey(help_text='Leaving hands the character to the GM.', null=True, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaigns.member')),
            ],
        ),
        migrations.CreateModel(
            name='StatValue',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=20)),
                ('name', models.CharField(max_length=120)),
                ('value', models.PositiveIntegerField()),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='stat_rows', to='characters.character')),
            ],
        ),
        migrations.CreateModel(
            name='Training',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('pending', 'Pending'), ('approved', 'Approved'), ('done', 'Done'), ('failed', 'Failed'), ('declined', 'Declined'), ('cancelled', 'Cancelled'), ('undone', 'Undone')], default='pending', max_length=10)),
                ('position', models.PositiveIntegerField(default=0, help_text='Orders the queue, in which approved steps come first.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('kind', models.CharField(max_length=20)),
                ('subject', models.CharField(blank=True, max_length=120)),
                ('power', models.CharField(blank=True, max_length=120)),
                ('rush', models.PositiveIntegerField(default=0)),
                ('used', models.BooleanField(default=False)),
                ('pick_chosen', models.BooleanField(default=False, help_text='The teacher chose the power: it is no suggestion.')),
                ('plea', models.TextField(blank=True, help_text='Why a rule should bend.')),
                ('revision', models.PositiveIntegerField(default=0, help_text='Counts changes, so that a GM approves what they saw.')),
                ('character_points', models.PositiveIntegerField(default=0)),
                ('days', models.PositiveIntegerField(default=0)),
                ('shortest', models.PositiveIntegerField(default=1)),
                ('start', models.PositiveIntegerField(default=0)),
                ('end', models.PositiveIntegerField(default=0)),
                ('inherited', models.PositiveIntegerField(default=0)),
                ('behind_attribute', models.BooleanField(default=False, help_text='Its attribute may rise before it ends, or after.')),
                ('paid_under', models.JSONField(default=dict, help_text='The house rules on its outcome, as they were then.')),
                ('note', models.TextField(blank=True, help_text='Why it was declined, or sent back.')),
                ('waived', models.JSONField(default=list, help_text='The `Rule`s that a GM overrode.')),
                ('darkens_teacher', models.BooleanField(default=False)),
                ('paused', models.BooleanField(default=False)),
                ('days_done', models.PositiveIntegerField(default=0)),
                ('held_days', models.PositiveIntegerField(default=0, help_text='Days kept from lapsing, for this step alone.')),
                ('newly_held', models.JSONField(default=dict, help_text='By adventure, what its start added: it may be called off.')),
                ('finished_in', models.PositiveIntegerField(help_text="The campaign's interval between adventures.", null=True)),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='trainings', to='characters.character')),
                ('teacher', models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='lessons', to='characters.character')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.AddField(
            model_name='entry',
            name='training',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='entries', to='characters.training'),
        ),
        migrations.CreateModel(
            name='Weapon',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('notes', models.TextField(blank=True)),
                ('price', models.PositiveBigIntegerField(help_text='In credits, whether or not it was paid.', null=True)),
                ('skill', models.CharField(help_text="A skill's name, or a specialization's.", max_length=120)),
                ('raw_damage', models.JSONField(db_column='damage', null=True)),
                ('raw_ranges', models.JSONField(db_column='ranges', null=True)),
                ('difficulty', models.PositiveSmallIntegerField(choices=[(0, 'Very Easy'), (1, 'Easy'), (2, 'Moderate'), (3, 'Difficult'), (4, 'Very Difficult'), (5, 'Heroic')], help_text='To hit, in melee.', null=True)),
                ('ammo', models.PositiveIntegerField(null=True)),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to='characters.character')),
                ('purchase', models.OneToOneField(null=True, on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='characters.entry')),
            ],
            options={
                'ordering': [django.db.models.functions.text.Lower('name'), 'id'],
                'abstract': False,
                'default_related_name': 'weapons',
            },
        ),
        migrations.CreateModel(
            name='Balance',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('currency', models.CharField(choices=[('cp', 'Character Points'), ('days', 'Training days'), ('fp', 'Force Points'), ('dsp', 'Dark Side Points'), ('credits', 'Credits'), ('owed', 'CP owed from the next award'), ('withheld', 'CP withheld for a roll to fall'), ('xp', 'Experience points')], max_length=10)),
                ('amount', models.PositiveBigIntegerField()),
                ('character', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='balance_rows', to='characters.character')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('character', 'currency'), name='one_balance_a_currency')],
            },
        ),
        migrations.CreateModel(
            name='Apprenticeship',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('offered', 'Waiting for consent'), ('active', 'Active'), ('ended', 'Ended')], default='offered', max_length=10)),
                ('began_on', models.PositiveIntegerField(help_text="A day of the campaign's calendar.", null=True)),
                ('ended_on', models.PositiveIntegerField(null=True)),
                ('agreed_by', models.ForeignKey(help_text='Who last said yes for the teacher.', null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('student', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='apprenticeships', to='characters.character')),
                ('teacher', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='mentorships', to='characters.character')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(condition=models.Q(('state', 'ended'), _negated=True), fields=('teacher', 'student'), name='one_bond_a_pair'), models.CheckConstraint(condition=models.Q(('teacher', models.F('student')), _negated=True), name='nobody_is_their_own_apprentice')],
            },
        ),
        migrations.CreateModel(
            name='Line',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('currency', models.CharField(choices=[('cp', 'Character Points'), ('days', 'Training days'), ('fp', 'Force Points'), ('dsp', 'Dark Side Points'), ('credits', 'Credits'), ('owed', 'CP owed from the next award'), ('withheld', 'CP withheld for a roll to fall'), ('xp', 'Experience points')], max_length=10)),
                ('amount', models.BigIntegerField()),
                ('balance', models.PositiveBigIntegerField(help_text='After the entry. The database refuses one below zero.')),
                ('entry', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lines', to='characters.entry')),
            ],
            options={
                'ordering': ['id'],
                'constraints': [models.UniqueConstraint(fields=('entry', 'currency'), name='one_line_a_currency')],
            },
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='line',
            trigger=pgtrigger.compiler.Trigger(name='append_only', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;", hash='7f18054b2114f7f70dd1165b9ca73970078ddd0f', operation='UPDATE OR DELETE', pgid='pgtrigger_append_only_9f23a', table='characters_line', when='BEFORE')),
        ),
        migrations.AddConstraint(
            model_name='ownskill',
            constraint=models.UniqueConstraint(fields=('campaign', 'name'), name='one_own_skill_a_name'),
        ),
        migrations.AddConstraint(
            model_name='ownspecies',
            constraint=models.UniqueConstraint(models.F('campaign'), django.db.models.functions.text.Lower('name'), name='one_ownspecies_a_name'),
        ),
        migrations.AddConstraint(
            model_name='owntemplate',
            constraint=models.UniqueConstraint(models.F('campaign'), django.db.models.functions.text.Lower('name'), name='one_owntemplate_a_name'),
        ),
        migrations.AddConstraint(
            model_name='privatenote',
            constraint=models.UniqueConstraint(fields=('character', 'author'), name='one_private_note_each'),
        ),
        migrations.AddConstraint(
            model_name='sharelink',
            constraint=models.UniqueConstraint(fields=('character',), name='one_share_link_each'),
        ),
        migrations.AddConstraint(
            model_name='statvalue',
            constraint=models.UniqueConstraint(fields=('character', 'kind', 'name'), name='one_value_a_stat'),
        ),
        migrations.AddConstraint(
            model_name='training',
            constraint=models.CheckConstraint(condition=models.Q(('teacher', models.F('character')), _negated=True), name='nobody_teaches_themselves'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('character', 'sequence'), name='entries_are_numbered'),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name='entry',
            trigger=pgtrigger.compiler.Trigger(name='append_only', sql=pgtrigger.compiler.UpsertTriggerSql(func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;", hash='a49aef7ef09969e9e73017b77768492a9c4d01ed', operation='UPDATE OR DELETE', pgid='pgtrigger_append_only_73d20', table='characters_entry', when='BEFORE')),
        ),
    ]
