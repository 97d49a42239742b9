from django.db import models


class Job(models.Model):
    """When a piece of periodic work is next due. Workers race to move the date on."""

    name = models.CharField(max_length=100, primary_key=True)
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
