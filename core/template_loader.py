"""Loads the site's HTML templates without the layout that is there for their readers."""

import re
from itertools import pairwise

from django.template import Origin
from django.template.loaders import filesystem

_COMMENT = r"\{#(?:(?!#\}).)*#\}"
_CONTROL_TAG = r"\{% (?:load|if|elif|else|endif|for|empty|endfor|with|endwith)\b(?:(?!%\}).)*%\}"
_DRAWS_NOTHING = re.compile(f"{_COMMENT}|{_CONTROL_TAG}")
# Browsers ignore whitespace just inside these elements.
_BLOCKS = "p|dt|dd|tr|td|th"
_OPENING_TAG = re.compile(rf"<(?:{_BLOCKS})\b[^>]*>")
_CLOSING_TAG = re.compile(rf"</(?:{_BLOCKS})>")
_KEEPS_WHITESPACE = re.compile(r"<(?:pre|textarea)\b")


def compact(source: str) -> str:
    """Drop indentation, blank lines and the last line end, and rejoin what was wrapped.

    Wherever a browser would show a line end as a space, one is left.
    """
    if _KEEPS_WHITESPACE.search(source):
        return source
    lines = filter(None, (line.strip(" \t") for line in source.split("\n")))
    pairs = pairwise([*lines, ""])
    return "".join(line + _gap(line, following) for line, following in pairs).rstrip(" \n")


def _gap(line: str, following: str) -> str:
    if _DRAWS_NOTHING.fullmatch(line):
        return ""
    if _OPENING_TAG.fullmatch(line) or _CLOSING_TAG.match(following):
        return ""
    return "\n" if line.endswith(">") else " "


class Loader(filesystem.Loader):
    def get_contents(self, origin: Origin) -> str:
        source = super().get_contents(origin)
        return compact(source) if origin.name.endswith(".html") else source
