"""Accounts that an administrator makes, and their one-time links."""
