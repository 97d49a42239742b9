"""Signing up and in, passwords, sessions, and the ways back into an account."""
