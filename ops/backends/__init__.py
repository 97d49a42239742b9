"""Django's database and cache backends, as this site needs them."""
