"""Games that a browser refereed by itself, on their way into a history."""
