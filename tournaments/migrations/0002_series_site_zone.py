from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="series",
            name="site_zone",
            field=models.CharField(db_default="", default="", max_length=64),
        ),
    ]
