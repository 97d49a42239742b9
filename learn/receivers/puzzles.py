"""A guest's puzzle rating and attempts follow them into an account."""

from accounts import hooks
from learn.puzzles import services

hooks.on_merge(services.merge)
