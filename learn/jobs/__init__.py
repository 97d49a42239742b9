"""The trainer's periodic work."""
