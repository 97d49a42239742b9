from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("games", "0002_game_steady_clock")]

    operations = [
        migrations.AddField(
            model_name="game",
            name="no_flags",
            field=models.BooleanField(db_default=False, default=False, verbose_name="NF"),
        ),
    ]
