from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('stats', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='totals',
            name='ranked_results',
            field=models.CharField(db_default='', default='', max_length=100),
        ),
        migrations.AddField(
            model_name='totals',
            name='ranked_streak',
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AlterField(
            model_name='band',
            name='board',
            field=models.CharField(max_length=50),
        ),
        migrations.AlterField(
            model_name='placing',
            name='board',
            field=models.CharField(max_length=50),
        ),
    ]
