"""Running a site: the launcher, backup, monitoring, and all that comes before Django's views."""
