"""A worker's second process, for the ORM work that comes with every game, and for periodic jobs.

The event loop gives up the interpreter at each read and write, so a thread that starts or ends a
game beside it slows every player's move.
"""
