import unicodedata

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from core.text import clean_title, normalized

WORDS = st.text("ae\u0301\u0316\u00e9\u1100\u1161\uff21\u00a0", max_size=30)


@given(st.lists(WORDS, max_size=60), st.sampled_from([" ", "\n", " \r\n"]))
def test_a_text_of_words_is_normalised_as_if_whole(words, space):
    text = space.join(words)
    for form in ("NFC", "NFD", "NFKC", "NFKD"):
        assert normalized(form, text) == unicodedata.normalize(form, text)


def test_a_long_run_of_accents_is_not_sorted_as_one():
    run = "\u0301" * 1000 + "\u0316" * 1000
    assert normalized("NFD", run) == run != unicodedata.normalize("NFD", run)


def test_a_title_that_shows_nothing_is_refused():
    with pytest.raises(ValidationError, match="Enter a name"):
        clean_title("\u3164 \u2800", longest=40)
