"""Database connections, their health, and queries that are compiled once."""
