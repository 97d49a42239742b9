"""A lesson's boards. None is stored: each comes from a seed, and comes back signed."""

from dataclasses import dataclass

from django.core import signing
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.visitors import visitor_of
from core.addresses import client_address
from core.offload import pools
from core.ratelimits import allow
from core.refusals import Refusal
from learn.course.lessons import Lesson
from learn.engine.lessons.dealing import deal
from learn.engine.position import Puzzle

DEALS_A_MINUTE = 40
DEALS_A_MINUTE_FOR_AN_ADDRESS = 3_000


@dataclass(frozen=True)
class LessonBoard:
    lesson: Lesson
    number: int
    kind: str
    puzzle: Puzzle
    par: int

    def signed(self) -> str:
        packed = self.puzzle.pack().decode()
        return signing.Signer(salt=_salt(self.lesson)).sign_object(
            [self.number, self.kind, packed, self.par]
        )


def _salt(lesson: Lesson) -> str:
    return f"learn.course.{lesson.slug}"


def deal_board(request: HttpRequest, lesson: Lesson, *, number: int, solved: int) -> LessonBoard:
    """A visitor gets the same board for the same number, so a reload keeps it.

    Its kind follows what they have `solved`, so a miss is asked again.
    """
    key, address = visitor_of(request).key, client_address(request)
    if not (
        allow("lesson", key, limit=DEALS_A_MINUTE, seconds=60)
        and allow("lesson-address", address, limit=DEALS_A_MINUTE_FOR_AN_ADDRESS, seconds=60)
    ):
        raise Refusal("too_fast", "That is too many boards at once. Try again in a minute.")
    kind = lesson.kinds[solved % lesson.boards]
    seed = salted_hmac(_salt(lesson), f"{key} {number}", algorithm="sha256").digest()
    return LessonBoard(lesson, number, kind, *pools.reviews.run_blocking(deal, kind, seed))


def read_board(lesson: Lesson, signed: str) -> LessonBoard:
    try:
        number, kind, packed, par = signing.Signer(salt=_salt(lesson)).unsign_object(signed)
    except signing.BadSignature:
        raise Refusal("malformed", "That is not a board of this lesson. Reload the page.") from None
    return LessonBoard(lesson, number, kind, Puzzle.unpack(packed.encode()), par)
