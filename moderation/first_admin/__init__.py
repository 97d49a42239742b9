"""The link that makes a site's first administrator in a browser."""
