"""The trainer's parts of a player's export."""
