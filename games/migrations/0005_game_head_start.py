from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0004_find_no_flags_wins")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="head_start",
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
    ]
