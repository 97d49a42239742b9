"""A room's page, and the socket that keeps it live."""
