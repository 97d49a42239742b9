"""Users, sign-in and mail."""

ACCOUNT_APPS: list[str] = []
ACCOUNT_MIDDLEWARE: list[str] = []
ACCOUNT_CONTEXT_PROCESSORS: list[str] = []
