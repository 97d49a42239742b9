import pytest

from ops.http.static_files import without_comments


@pytest.mark.parametrize(
    ("written", "served"),
    [
        ("// why\nif (a) {\n  b(); // and\n}\n", "\nif (a) {\nb(); // and\n}\n"),
        ("  /**\n   * Two lines.\n   */\n  f();", "\n\n\nf();"),
        ("/* a */ b();\n/* c */\n", "/* a */ b();\n\n"),
        ('  get("https://x/*", `${`a  b`}`);', 'get("https://x/*", `${`a  b`}`);'),
        ("say(`one\n  // two`);", "say(`one\n  // two`);"),
    ],
)
def test_served_code_loses_only_indents_and_whole_line_comments(written, served):
    assert without_comments(written) == served
