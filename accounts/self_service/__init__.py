"""The account's own pages: its name, email, privacy, export and deletion."""
