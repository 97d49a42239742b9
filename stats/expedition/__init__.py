"""The Expedition's platforms and page. Its mode is in `stats.modes`."""
