"""Who is in a room: getting a seat, the host, readiness and presence."""
