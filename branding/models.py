"""What an administrator has set. A blank means the default."""

from django.db import models

LONGEST_NAME = 40
LONGEST_CONTACT = 120
LONGEST_ANNOUNCEMENT = 300
THE_ROW = 1

PAGES = ("about", "privacy", "terms")


class Branding(models.Model):
    """One row at most, made by the first change."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=THE_ROW)
    name = models.CharField(max_length=LONGEST_NAME, blank=True)
    # The fingerprint of the `LogoFile` rows, and the logo's width in the header.
    logo = models.CharField(max_length=12, blank=True)
    logo_width = models.PositiveSmallIntegerField(default=0)
    accent = models.CharField("accent colour", max_length=7, blank=True)
    contact = models.CharField(max_length=LONGEST_CONTACT, blank=True)
    announcement = models.CharField(max_length=LONGEST_ANNOUNCEMENT, blank=True)
    first_day = models.DateField("announcement’s first day", null=True, blank=True)
    last_day = models.DateField("announcement’s last day", null=True, blank=True)
    about = models.TextField("About page", blank=True)
    privacy = models.TextField("Privacy page", blank=True)
    terms = models.TextField("Terms page", blank=True)

    class Meta:
        default_permissions = ()
        verbose_name = verbose_name_plural = "name, look and pages"
        constraints = [models.CheckConstraint(condition=models.Q(id=THE_ROW), name="one_branding")]

    def __str__(self) -> str:
        return "The site’s name, look and pages"


class LogoFile(models.Model):
    """The logo at one size. It is here, and not on disk, so that a backup holds it."""

    name = models.CharField(max_length=20, primary_key=True)
    png = models.BinaryField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name
