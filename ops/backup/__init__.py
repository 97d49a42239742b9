"""Backups that any of the site's databases can read, whichever of them wrote it."""
