"""What templates need to know of the boards that need a lesson's step."""

from django import template

from games.engine import Technique
from games.lesson_links import lesson_url
from games.models import Game
from learn.modes import technique_of
from learn.practice.words import NEEDS, Need

register = template.Library()


@register.filter
def board_need(technique: Technique) -> Need | None:
    return NEEDS.get(technique)


@register.filter
def lesson_of(game: Game) -> str:
    return lesson_url(technique_of(game))
