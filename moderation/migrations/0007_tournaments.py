from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('moderation', '0006_day_totals'),
    ]

    operations = [
        migrations.AlterModelOptions(
            name='case',
            options={'default_permissions': ('view',), 'permissions': [('judge', 'Can clear cases, and disqualify and restore results'), ('rename', 'Can rename players, groups, rooms and tournaments'), ('suspend', 'Can suspend players and lift suspensions'), ('close_room', 'Can close rooms'), ('void_daily', 'Can void a Daily'), ('void_tournament', 'Can void a tournament')]},
        ),
        migrations.AddField(
            model_name='notice',
            name='link',
            field=models.CharField(db_default='', default='', max_length=60),
        ),
        migrations.AlterField(
            model_name='auditrecord',
            name='act',
            field=models.CharField(choices=[('hold', 'Held for review'), ('clear', 'Cleared'), ('disqualify', 'Disqualified'), ('uphold', 'Disqualification upheld'), ('restore', 'Restored'), ('rename', 'Renamed'), ('suspend', 'Suspended'), ('lift', 'Suspension lifted'), ('close-room', 'Room closed'), ('void', 'Daily voided'), ('unvoid', 'Daily reinstated'), ('void-event', 'Tournament voided'), ('unvoid-event', 'Tournament reinstated'), ('cancel-event', 'Tournament cancelled'), ('remove-entry', 'Entrant removed'), ('readmit', 'Entrant let back in'), ('forfeit', 'Own attempt forfeited'), ('appoint', 'Made a moderator'), ('dismiss', 'No longer a moderator'), ('first-admin', 'Became the first administrator'), ('invite', 'Invitation made'), ('withdraw', 'Invitation withdrawn'), ('add-account', 'Account added'), ('make-link', 'One-time link made'), ('remove-2fa', 'Second factor removed'), ('export', 'Account exported'), ('delete', 'Account deleted'), ('edit-site', 'Site changed')], max_length=12, verbose_name='action'),
        ),
        migrations.AlterField(
            model_name='case',
            name='topic',
            field=models.CharField(choices=[('result', 'Result'), ('player', "Player's name"), ('group', "Group's name"), ('room', "Room's name"), ('tournament', "Tournament's name")], max_length=10),
        ),
    ]
