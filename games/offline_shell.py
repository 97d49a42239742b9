"""What a browser keeps for offline play: one page, and every static file that it leads to."""

import functools
import hashlib
import posixpath
import re
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.templatetags.static import static

from branding.current import DEFAULT, CurrentBranding, current_branding

# An address that a script computes cannot be found, so these are all literal.
_RELATIVE_ADDRESS = {
    ".js": re.compile(r"""["'](\.\.?/[\w./-]+)["']"""),
    ".css": re.compile(r"""(?:url\(\s*["']?|@import\s*["'])([\w./-]+)"""),
}


@dataclass(frozen=True, slots=True)
class Shell:
    page: str
    files: tuple[str, ...]
    version: str


def shell() -> Shell:
    return (build_shell if settings.DEVELOPING else _built_once)(current_branding())


def build_shell(branding: CurrentBranding = DEFAULT) -> Shell:
    # Drawn without a request, because the browser keeps it after a sign-out.
    page = render_to_string("offline.html", {"branding": branding})
    found = _with_imports(re.findall(re.escape(static("")) + r"([\w./-]+)", page))
    names = sorted(found)
    digest = hashlib.sha256(page.encode())
    for name in names:  # While developing, an edit changes no address.
        digest.update(found[name])
    logos = [branding.logo_url, branding.favicon_url] if branding.logo else []
    own_files = filter(None, [*logos, branding.style_url])
    return Shell(page, (*map(static, names), *own_files), digest.hexdigest()[:12])


_built_once = functools.lru_cache(maxsize=1)(build_shell)


def _with_imports(names: list[str]) -> dict[str, bytes]:
    """Read these static files, and those that they lead to."""
    found: dict[str, bytes] = {}
    waiting = list(names)
    while waiting:
        name = waiting.pop()
        if name in found or not (source := _source_of(name)):
            continue
        found[name] = source.read_bytes()
        if pattern := _RELATIVE_ADDRESS.get(source.suffix):
            waiting += (
                posixpath.normpath(posixpath.join(posixpath.dirname(name), address))
                for address in pattern.findall(found[name].decode())
            )
    return found


def _source_of(name: str) -> Path | None:
    """Not everything that looks like an address names a static file."""
    path = None if name.startswith(("/", "..")) else finders.find(name)
    return Path(path) if path and Path(path).is_file() else None
