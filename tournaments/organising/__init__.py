"""Finding, making, changing and cancelling tournaments."""
