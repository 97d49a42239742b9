from html.parser import HTMLParser

import pytest
from django.core.exceptions import ValidationError

from branding.markdown import check_page, line_html, page_html


def tags_in(html):
    parser, found = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return [each for each in found if each[0] != "p"]


@pytest.mark.parametrize("render", [page_html, line_html])
@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "<img src=x onerror=alert(1)> <table>",
        "[a](javascript:alert(1))",
        "[a]( JaVaScRiPt:alert(1))",
        "[a](&#106;avascript&colon;alert(1))",
        "[a](<java\tscript:alert(1)>)",
        "[a]\n\n[a]: vbscript:x",
        "<javascript:alert(1)>",
        "[a](data:text/html,x) ![a](data:image/png;base64,AAAA)",
        "[a](file:///notes) [b](ms-word:x)",
    ],
)
def test_html_and_unsafe_links_stay_text(render, text):
    assert tags_in(render(text)) == []


@pytest.mark.parametrize(
    "address", ["https://example.org/a:b", "mailto:a@example.org", "tel:+1", "/daily/", "#a:b"]
)
def test_a_safe_link_is_a_link(address):
    for render in (page_html, line_html):
        assert tags_in(render(f"[a]({address})")) == [("a", {"href": address})]


@pytest.mark.parametrize("address", ["https://example.org/a.png", "//example.org/a.png"])
def test_a_picture_from_another_host_is_refused_and_never_shown(address):
    with pytest.raises(ValidationError, match="no pictures from other sites"):
        check_page(text := f"[![<b>]({address})](/)")
    assert page_html(text) == '<p><a href="/">&lt;b&gt;</a></p>\n'
    assert "img" not in dict(tags_in(line_html(text)))


def test_a_picture_of_this_site_is_shown():
    assert tags_in(page_html("![a](/favicon.ico)")) == [
        ("img", {"src": "/favicon.ico", "alt": "a"})
    ]


def test_headings_stay_below_the_pages_own():
    assert page_html("# A\n## B") == "<h2>A</h2>\n<h3>B</h3>\n"
    assert page_html("## A") == "<h2>A</h2>\n"


def test_a_table_scrolls_and_has_no_inline_style():
    tags = dict(tags_in(page_html("|a|\n|-:|\n|1|")))
    assert (tags["div"], tags["td"]) == ({"class": "scroll-x"}, {"class": "align-right"})


def test_what_nests_too_deep_or_grows_too_large_is_refused():
    check_page("- " * 6 + "a")
    for text in ("- " * 7 + "a", ">" * 30_000):
        with pytest.raises(ValidationError, match="at most 6 deep"):
            check_page(text)
    with pytest.raises(ValidationError, match="too large"):
        check_page("[a] " * 500 + "\n\n[a]: /" + "x" * 1000)


def test_what_would_take_long_to_parse_is_refused_unread():
    for text in ("[" * 1001, "|a" * 100 + "|\n" + "|-" * 100 + "|\n" + "a\n" * 100):
        with pytest.raises(ValidationError, match="1,000 links and 5,000 table cells"):
            check_page(text)


@pytest.mark.parametrize("render", [page_html, line_html])
def test_an_address_is_shown_as_typed_and_www_leads_off_the_site(render):
    assert b">http://xn--ib9b.com/<" in render("<http://xn--ib9b.com/>").encode()
    assert tags_in(render("[us](www.example.org)")) == [("a", {"href": "https://www.example.org"})]
