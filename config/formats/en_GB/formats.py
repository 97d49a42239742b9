"""Admin's lists write a moment as the site's own pages do."""

DATETIME_FORMAT = "j M Y, H:i"
