from django.template import Context, Engine

from core.template_loader import compact


def test_indentation_goes_and_wrapped_lines_are_rejoined():
    source = '<a class="a"\n   id="b">\n  One\n\n  sentence.\n</a>\n'
    assert compact(source) == '<a class="a" id="b">\nOne sentence. </a>'


def test_no_gap_is_left_at_the_edges_of_a_cell():
    source = '<tr>\n  <td class="a">\n    <b>1</b>\n    <b>2</b>\n  </td>\n  <td>3</td>\n</tr>'
    assert compact(source) == '<tr><td class="a"><b>1</b>\n<b>2</b></td>\n<td>3</td></tr>'


def test_a_line_that_draws_nothing_leaves_no_gap():
    source = "{# Why. #}\nOne\n{% if more %}\n  more\n{% endif %}\nword"
    assert compact(source) == "{# Why. #}One {% if more %}more {% endif %}word"


def test_a_line_with_words_between_its_tags_keeps_its_gap():
    for line in ("{% if a %}b{% endif %}", "{# a #}b{# c #}", '{% include "a.html" %}'):
        assert compact(f"{line}\nword") == f"{line} word"


def test_a_template_whose_whitespace_shows_is_left_alone():
    for source in ("<pre>\n  a\n</pre>\n", '<textarea name="a">\n  b</textarea>\n'):
        assert compact(source) == source


def test_mail_is_left_alone(tmp_path):
    for name in ("a.html", "a.txt"):
        (tmp_path / name).write_text("Hello,\n\n  Ada\n")
    engine = Engine(dirs=[tmp_path], loaders=["core.template_loader.Loader"])
    assert engine.get_template("a.html").render(Context()) == "Hello, Ada"
    assert engine.get_template("a.txt").render(Context()) == "Hello,\n\n  Ada\n"
