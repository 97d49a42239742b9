"""The site's puzzles: their stock, ratings and pages."""
