from django.db import migrations

ACTED = ("Disqualified", "Renamed", "Room closed")
RULINGS = {
    "disqualify": "Disqualified",
    "restore": "Restored",
    "rename": "Renamed",
    "close-room": "Room closed",
}


def follow_the_audit_log(apps, schema_editor):
    """A closed case used to keep its first decision, whatever was ruled afterwards."""
    database = schema_editor.connection.alias
    cases, reports, records = (
        apps.get_model("moderation", name).objects.using(database)
        for name in ("Case", "Report", "AuditRecord")
    )
    reports.filter(case__decision__in=ACTED).update(thanked=True)
    for record in records.filter(act__in=RULINGS).order_by("at"):
        topic, _, subject_id = record.subject.partition(":")
        outdated = cases.filter(topic=topic, subject_id=subject_id, closed_at__lt=record.at)
        outdated.update(decision=RULINGS[record.act], closed_at=record.at)


class Migration(migrations.Migration):
    dependencies = [("moderation", "0003_report_thanked")]

    operations = [migrations.RunPython(follow_the_audit_log, migrations.RunPython.noop)]
