"""Results: their page, their CSV, the API, and podium places on profiles."""
