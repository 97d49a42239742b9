"""Players' names."""

# The first migration imports it from here.
from accounts.names.rules import check_spelling as check_spelling
