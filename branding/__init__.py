"""The site's own name, logo, colour, announcement and pages."""
