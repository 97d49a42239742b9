"""The figures beside the front page's board."""
