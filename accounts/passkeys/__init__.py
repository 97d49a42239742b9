"""Signing in with a passkey: another way in, beside the password."""
