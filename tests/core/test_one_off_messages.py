"""Django's one-off messages share one box."""

import re

from django.contrib.messages import ERROR, INFO, SUCCESS, WARNING, Message
from django.template.loader import render_to_string


def page_with(*messages):
    return render_to_string("base.html", {"messages": [Message(*one) for one in messages]})


def lines_of(html):
    (box,) = re.findall(r'<div class="notice messages.*?</div>', html, re.DOTALL)
    lines = re.findall(r"<p>(.*?)</p>", box, re.DOTALL)
    return [" ".join(re.sub("</?span>", "", line).split()) for line in lines]


def test_no_message_draws_no_box():
    assert "notice" not in page_with()


def test_a_repeat_is_said_once_and_stays_text():
    html = page_with((SUCCESS, "You are now <b>."), (SUCCESS, "You are now <b>."))
    assert lines_of(html) == ["You are now &lt;b&gt;."]
    assert "notice messages success" in html


def test_every_problem_is_kept_and_only_the_latest_confirmations():
    confirmations = [(INFO, f"Done {number}.") for number in range(5)]
    html = page_with((WARNING, "Mind."), *confirmations, (ERROR, "Failed."))
    assert lines_of(html) == ["Mind.", "Failed.", "Done 2. Done 3. Done 4."]
    assert "notice messages error" in html
