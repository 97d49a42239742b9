"""Races: their start, deadlines, results, ratings and bots."""
