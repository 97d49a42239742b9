from django.db import models


class Job(models.Model):
    """When a piece of periodic work is next due, or who is running it. Workers race for it."""

    name = models.CharField(max_length=100, primary_key=True)
    due_at = models.DateTimeField()
    # While a worker holds the lease, it keeps moving `due_at` on.
    owner = models.CharField(max_length=32, blank=True, default="", db_default="")

    def __str__(self) -> str:
        return self.name
