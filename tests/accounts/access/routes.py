"""An address for every route of a URL conf, so that a new route is tested without being listed."""

import itertools
import re

from django.urls import URLResolver
from django.utils.regex_helper import normalize

SAMPLES = ("1", "a", "0123456789ab", "12345678-1234-4234-8234-123456789abc")


def routes(patterns):
    """Yield each route's name, or else its pattern, with a path that it matches."""
    return ((name, path_matching(regex)) for name, regex in patterns_of(patterns))


def patterns_of(patterns, regex="", namespace=""):
    for each in patterns:
        whole = regex + each.pattern.regex.pattern.removeprefix("^")
        if isinstance(each, URLResolver):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from patterns_of(each.url_patterns, whole, inner)
        else:
            yield (namespace + each.name if each.name else whole), whole


def path_matching(regex):
    template, names = normalize(regex)[0]
    choices = re.findall(r"[>|](\w[\w-]*)(?=[|)])", regex)
    for values in itertools.product((*SAMPLES, *choices), repeat=len(names)):
        if re.match(regex, path := template % dict(zip(names, values, strict=True))):
            return f"/{path}"
    raise AssertionError(f"Add a sample that fits {regex}")
