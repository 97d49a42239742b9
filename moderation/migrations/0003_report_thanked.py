from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("moderation", "0002_check_claimed_at")]

    operations = [
        migrations.AddField(
            model_name="report",
            name="thanked",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
