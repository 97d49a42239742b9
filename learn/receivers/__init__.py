"""What happens to a player's training when they are merged or deleted."""
