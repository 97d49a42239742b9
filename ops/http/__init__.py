"""A request's way to Django, and the answers that are given without it."""
