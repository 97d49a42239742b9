"""A worker's helper processes, which do everything but play moves.

The event loop gives up the interpreter at each read and write, so a thread that renders a page or
ends a game beside it would slow every player's move. `pools` says what goes to which helper.
"""
