"""Work that is kept off a worker's event loop: the pools, and the processes behind them."""
