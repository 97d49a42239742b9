"""What every WebSocket shares, and the life of the worker that holds them."""
