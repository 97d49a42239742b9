import pytest
from django.template import Context, Template


@pytest.fixture
def fragment(settings, tmp_path):
    """The file of a template that is read anew each time, as it is for a developer."""
    loaders = ["django.template.loaders.filesystem.Loader"]
    settings.TEMPLATES = [
        {**settings.TEMPLATES[0], "DIRS": [tmp_path], "OPTIONS": {"loaders": loaders}}
    ]
    return tmp_path / "fragment.html"


def include(**context):
    tag = '{% load fragments %}{% cached_include "fragment.html" value=value %}'
    return Template(tag).render(Context(context))


def test_a_fragment_is_rendered_once_for_each_value(settings):
    cached = [("django.template.loaders.locmem.Loader", {"fragment.html": "{{ value.draw }}"})]
    loaders = [("django.template.loaders.cached.Loader", cached)]
    settings.TEMPLATES = [{**settings.TEMPLATES[0], "OPTIONS": {"loaders": loaders}}]
    drawn = []

    class Name(str):
        def draw(self):
            drawn.append(self)
            return self

    assert [include(value=Name(name)) for name in ("Ada", "Bo", "Ada")] == ["Ada", "Bo", "Ada"]
    assert drawn == ["Ada", "Bo"]


def test_a_fragment_sees_only_its_values_and_escapes_them(fragment):
    fragment.write_text("<b>{{ value }}{{ secret }}</b>")
    assert include(value="<i>", secret="hidden") == "<b>&lt;i&gt;</b>"


def test_an_edited_fragment_shows_at_once_while_developing(fragment):
    for text in ("before", "after"):
        fragment.write_text(text)
        assert include(value=1) == text
