"""How cells are written, and the tidying that makes one spelling of each."""

import re
import unicodedata

MINES = "*xX×"
NUMBERS = "012345678"
SAFE = f".oO_-·{NUMBERS}"
COUNTS = set(NUMBERS) - {"0"}
"""The numbers that stand beside a mine."""
BLANKS = set(SAFE) - COUNTS
OTHER_MINES = (("-1",), ("M", "m"), ("9",), ("B", "b"), ("@",))
"""The first of these that a board uses is its mine, if it has none of `MINES`."""
CLOSED, SHOWN_MINES = "H", "F?"
"""In a position, which is a game in progress."""
# What spreadsheets, tables and programs put between cells.
SEPARATORS = ",;|\"'"
FENCE = "```"

_NUMBER_NAMES = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight")
_EMOJI_NAMES = {
    **{name: str(number) for number, name in enumerate(_NUMBER_NAMES)},
    **dict.fromkeys(("bomb", "boom", "collision", "mine"), "*"),
    "triangular_flag_on_post": "F",
}
_EMOJI_NAME = re.compile(r":([a-z_]{3,40}):", re.IGNORECASE)
_QUOTED_REPLY = re.compile(r"^(> ?)+")
_PICTURES = str.maketrans(
    {
        **dict.fromkeys("💣💥", "*"),
        **dict.fromkeys("⬜⬛🟦🟩🟨🟫◻◼◽◾▫▪□", "."),
        "🚩": "F",
        "−": "-",
        **dict.fromkeys("│┃║¦", "|"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("‘’", "'"),
        # What makes a digit an emoji.
        **dict.fromkeys("\ufe0e\ufe0f\u20e3"),
    }
)


def tidy_lines(text: str) -> list[tuple[int, str]]:
    """Return the lines with their numbers, without code fences and invisible characters."""
    # NFKC undoes full-width letters, and the ellipsis that an editor makes of three dots.
    # It comes in pieces, since a long run of accents takes quadratic time.
    pieces = (text[start : start + 200] for start in range(0, len(text), 200))
    plain = "".join(unicodedata.normalize("NFKC", piece) for piece in pieces)  # noqa: TID251
    plain = plain.translate(_PICTURES)
    plain = "".join(c for c in plain if unicodedata.category(c) != "Cf")
    lines = enumerate(_EMOJI_NAME.sub(_named_symbol, plain).splitlines(), 1)
    return [
        (number, _QUOTED_REPLY.sub("", line).replace("`", ""))
        for number, line in lines
        if not re.fullmatch(rf"\s*({FENCE}|~~~)[a-z]*\s*", line, re.IGNORECASE)
    ]


def _named_symbol(match: re.Match[str]) -> str:
    name = match[1].lower()
    return "." if name.endswith("_square") else _EMOJI_NAMES.get(name, match[0])


def quoted(symbol: str) -> str:
    """Quote a cell for a message, by its code if nobody could see it."""
    if len(symbol) == 1 and unicodedata.category(symbol)[0] in "CMZ":
        return f"the invisible character U+{ord(symbol):04X}"
    return repr(symbol[:24])
