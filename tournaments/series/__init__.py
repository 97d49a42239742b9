"""Tournaments that repeat, and their running table."""
