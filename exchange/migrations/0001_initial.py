import django.db.models.deletion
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
            name='Arrival',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('content', models.BinaryField(help_text='The file, compressed.')),
                ('raw_summary', models.JSONField(db_column='summary')),
                ('waiting', models.BooleanField(default=False, help_text='A player has put it before the GM.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('seat', models.ForeignKey(help_text="The uploader's, where a character is to go.", null=True, on_delete=django.db.models.deletion.CASCADE, related_name='arrivals', to='campaigns.member')),
                ('uploader', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='FormerMember',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=150)),
                ('role', models.CharField(choices=[('player', 'Player'), ('gm', 'GM')], max_length=10)),
                ('campaign', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='former_members', to='campaigns.campaign')),
            ],
            options={
                'ordering': ['id'],
            },
        ),
        migrations.CreateModel(
            name='Import',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('title', models.CharField(max_length=200)),
                ('of_powers', models.BooleanField(default=False, help_text='Rows of a spreadsheet, rather than characters and ships.')),
                ('whose', models.CharField(blank=True, help_text='What its characters become, unless that is changed.', max_length=10)),
                ('text', models.TextField(blank=True, help_text='If it was pasted, so that it can be changed and read again.')),
                ('unread', models.JSONField(default=list, help_text='A sentence for each part that became no item.')),
                ('finished', models.BooleanField(default=False)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('member', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='imports', to='campaigns.member')),
            ],
            options={
                'ordering': ['-id'],
            },
        ),
        migrations.CreateModel(
            name='ImportedItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('kind', models.CharField(choices=[('character', 'Character'), ('ship', 'Ship'), ('power', 'Power')], max_length=10)),
                ('place', models.CharField(blank=True, help_text='Its file and format, or its row.', max_length=200)),
                ('source', models.TextField(blank=True)),
                ('written', models.JSONField(help_text='What the reader made of it.')),
                ('answers', models.JSONField(default=dict, help_text='To the questions that reading it raised.')),
                ('typed', models.JSONField(default=dict, help_text='The corrections so far.')),
                ('unmatched', models.JSONField(default=list, help_text='The names that are to stay as they are written.')),
                ('ticked', models.BooleanField(help_text='None until someone has said whether to take it.', null=True)),
                ('refusal', models.TextField(blank=True, help_text='Why it stayed behind when others were saved.')),
                ('saved_as', models.CharField(blank=True, help_text='The address of what it became.', max_length=200)),
                ('batch', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='items', to='exchange.import')),
            ],
            options={
                'ordering': ['number'],
                'constraints': [models.UniqueConstraint(fields=('batch', 'number'), name='one_imported_item_a_number')],
            },
        ),
    ]
