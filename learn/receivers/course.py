"""A guest's lessons follow them into an account. A deleted player's go with their row."""

from accounts import hooks
from learn.course.progress import merge_progress

hooks.on_merge(merge_progress)
