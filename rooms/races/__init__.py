"""Races: their start, arrivals, deadlines, results, ratings and bots."""
