"""Where the course teaches each kind of deduction."""

from django.urls import reverse

from games.engine import Technique

LESSON_SLUGS = {
    Technique.ONE_NUMBER: "lone-one",
    Technique.ONE_ONE: "one-one",
    Technique.ONE_TWO: "one-two",
    Technique.PAIR: "other-pairs",
    Technique.ONE_TWO_ONE: "one-two-one",
    Technique.ONE_TWO_TWO_ONE: "one-two-two-one",
    Technique.CHAIN: "chains",
    Technique.MINE_COUNT: "mine-count",
}


def lesson_url(technique: Technique) -> str:
    return reverse("learn:lesson", args=[LESSON_SLUGS[technique]])
