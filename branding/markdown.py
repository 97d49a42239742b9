"""An administrator's Markdown, as HTML that runs no script and loads nothing from another host."""

import re
from collections.abc import Iterator
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.token import Token

from core.refusals import quoted

LONGEST_PAGE = 30_000
# A list, its item and their paragraph are a level each. The parser drops what is deeper than 20.
DEEPEST = 13
# A long address can be defined once and used thousands of times.
LONGEST_HTML = 300_000
# Past these the parser takes seconds. It fills a table's short rows with empty cells.
MOST_CELLS = 5000
MOST_BRACKETS = 1000

_SAFE_LINK = re.compile(r"(?:https?|mailto|tel):|[^:/?#]*(?:[/?#]|$)", re.IGNORECASE)
_ON_THIS_SITE = re.compile(r"/(?![/\\])")


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(_SAFE_LINK.match(url))

    def normalizeLink(self, url: str) -> str:
        return super().normalizeLink(f"https://{url}" if url.lower().startswith("www.") else url)

    def normalizeLinkText(self, link: str) -> str:
        return link  # Decoded punycode can hold a lone surrogate, which no page can be sent with.


_OPTIONS = {"html": False, "breaks": True}
_page = _Parser("commonmark", _OPTIONS).enable(["table", "strikethrough"])
_line = _Parser("zero", _OPTIONS).enable(["emphasis", "link", "autolink", "escape", "entity"])


def _walk(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _walk(token.children or [])


def _is_foreign_image(token: Token) -> bool:
    return token.type == "image" and not _ON_THIS_SITE.match(str(token.attrs["src"]))


def check_page(text: str) -> None:
    """Refuse what a page would not show as it was meant."""
    blocks = [block.split("\n") for block in re.split(r"\n *\n", text)]
    cells = sum(len(lines) * max(line.count("|") for line in lines) for lines in blocks)
    if cells > MOST_CELLS or text.count("[") > MOST_BRACKETS:
        raise ValidationError(
            f"Use at most {MOST_BRACKETS:,} links and {MOST_CELLS:,} table cells."
        )
    tokens = list(_walk(_page.parse(text)))
    if any(token.block and token.level > DEEPEST for token in tokens):
        raise ValidationError(f"Nest lists and quotations at most {DEEPEST // 2} deep.")
    if image := next(filter(_is_foreign_image, tokens), None):
        raise ValidationError(
            f"Pages load no pictures from other sites, such as {quoted(image.attrs['src'])}. "
            "Remove the ! before it to make it a link."
        )
    if len(page_html(text)) > LONGEST_HTML:
        raise ValidationError("Its links and tables make this page too large. Use fewer.")


@lru_cache(maxsize=6)
def page_html(text: str) -> SafeString:
    tokens = _page.parse(text)
    # The page's title is its only first-level heading.
    lower = any(token.tag == "h1" for token in tokens)
    for token in _walk(tokens):
        if lower and token.type.startswith("heading_"):
            token.tag = f"h{min(int(token.tag[1]) + 1, 6)}"
        elif _is_foreign_image(token):
            token.type = "text"
        elif style := token.attrs.pop("style", None):  # A column's alignment. The CSP allows none.
            token.attrs["class"] = str(style).replace("text-align:", "align-")
    html = _page.renderer.render(tokens, _page.options, {})
    # These can only be the renderer's own: it escapes any that were typed.
    html = html.replace("<table>", '<div class="scroll-x"><table>')
    return SafeString(html.replace("</table>", "</table></div>"))


@lru_cache(maxsize=2)
def line_html(text: str) -> SafeString:
    """Render links and emphasis alone."""
    return SafeString(_line.renderInline(text))
