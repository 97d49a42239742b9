"""The forms in which boards arrive: the samples in tests/inputs, and their relatives."""

import json
import random
from itertools import product

import pytest

from games.engine import Board
from games.engine.formats import LARGEST_INPUT, read_file, read_pasted, write_mbf

from .samples import INPUTS

RIGHT = Board.from_text((INPUTS / "import-right-board.txt").read_text())
ROWS = RIGHT.to_text().splitlines()
CHEQUERED = Board(10, 6, [(x, y) for x in range(10) for y in range(6) if (x + y) % 2 == 0])
SAMPLES = sorted(path.name for path in INPUTS.glob("import-*") if path.suffix != ".evf")
NAMES = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight"]


def boards():
    rng = random.Random(1)
    for width, height, mines in [(5, 5, 3), (6, 6, 10), (10, 6, 7), (7, 12, 9), (30, 16, 99)]:
        cells = [(x, y) for x in range(width) for y in range(height)]
        yield Board(width, height, rng.sample(cells, mines))
    yield Board(8, 7, [(3, 3), (4, 3)])  # Nothing at any edge.


def grid(board, mine, safe):
    return [
        [mine if (x, y) in board.mines else safe(board.number(x, y)) for x in range(board.width)]
        for y in range(board.height)
    ]


WRITTEN = {
    "dots": ("*", lambda n: "."),
    "dashes": ("x", lambda n: "-"),
    "numbers": ("*", str),
    "nines": ("9", str),
    "M": ("M", str),
    "zero and one": ("1", lambda n: "0"),
    "emoji": ("💣", lambda n: "⬜"),
    "keycaps": ("💣", lambda n: f"{n}\ufe0f\u20e3"),
    "names": (":bomb:", lambda n: f":{NAMES[n]}:"),
}
MINUS_ONE = {"minus one": ("-1", str)}
EMPTY = {"empty": ("x", lambda n: ""), "empty zeros": ("x", lambda n: str(n or ""))}
SPACES = {"spaces for zeros": ("*", lambda n: str(n or " "))}


def joined(separator, around=""):
    return lambda rows: [around + separator.join(row) + around for row in rows]


def bordered(edge, side, corner):
    def draw(rows):
        rule = corner + edge * len(rows[0]) + corner
        return [rule, *joined("", side)(rows), rule]

    return draw


def labelled(separator, name=lambda x: chr(65 + x) if x < 26 else f"A{chr(39 + x)}", first=1):
    def draw(rows):
        head = ["", *map(name, range(len(rows[0])))]
        return joined(separator)([head, *([str(y), *row] for y, row in enumerate(rows, first))])

    return draw


def markdown(rows):
    first, *rest = (f"| {' | '.join(row)} |" for row in rows)
    return [first, "|" + ":---:|" * len(rows[0]), *rest]


def ruled(rows):
    rule = "+" + "---+" * len(rows[0])
    return [*(line for row in rows for line in (rule, f"| {' | '.join(row)} |")), rule]


SHEETS = {
    "commas": joined(","),
    "semicolons": joined(";"),
    "tabs": joined("\t"),
    "quoted": joined('","', '"'),
    "a sep line": lambda rows: ["sep=;", *joined(";")(rows)],
    "letters and numbers": labelled(","),
    "numbers from 0": labelled("\t", str, 0),
    "markdown": markdown,
    "ruled": ruled,
}
DRAWINGS = {
    "packed": joined(""),
    "spaced": joined(" "),
    "dashes round": bordered("-", "|", " "),
    "corners": bordered("-", "|", "+"),
    "box": bordered("─", "│", "┼"),
}
OTHERS = {
    "spoilers": joined("||||", "||"),
    "spaced labels": labelled(" ", lambda x: str(x + 1)),
    "list": lambda rows: ["[", *(f"  [{', '.join(row)}]," for row in rows), "]"],
    "one-line JSON": lambda rows: [json.dumps(rows, ensure_ascii=False)],
}
FORMS = [
    *product(WRITTEN, [*SHEETS, *DRAWINGS, *OTHERS]),
    *product(MINUS_ONE, [*SHEETS, "spaced", "list", "one-line JSON"]),
    *product(EMPTY, SHEETS),
    *product(SPACES, DRAWINGS),
]
SURROUNDINGS = [
    "{rows}",
    "\ufeff{rows}\n\n",
    "My best board\n{rows}\n",
    "# Custom {size}, {mines} mines\n\n{rows}\n\nGood luck!",
    "{size}/{mines}\n{rows}",
    "Try this one:\n```\n{rows}\n```",
]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_reads_as_a_file_and_as_pasted_text(name):
    data = (INPUTS / name).read_bytes()
    right = CHEQUERED if name == "import-sheet-empty-even.csv" else RIGHT
    assert read_file(data, name) == right
    assert read_pasted(data.decode().replace("\n", "\r\n")) == right
    assert read_pasted(f"From last night\n{data.decode()}") == right


@pytest.mark.parametrize("layout", [*SHEETS, *DRAWINGS, *OTHERS])
def test_any_spelling_in_any_layout_reads_the_same(layout):
    draw, rng = (SHEETS | DRAWINGS | OTHERS)[layout], random.Random(layout)
    spellings = [spelling for spelling, its_layout in FORMS if its_layout == layout]
    for spelling, board in product(spellings, boards()):
        rows = "\n".join(draw(grid(board, *(WRITTEN | MINUS_ONE | EMPTY | SPACES)[spelling])))
        size = f"{board.width}x{board.height}"
        for around in rng.sample(SURROUNDINGS, 2):
            text = around.format(rows=rows, size=size, mines=board.mine_count)
            in_doubt = layout == "markdown" and not rows.partition("\n")[0].strip("| ")
            if in_doubt and size not in text:
                with pytest.raises(ValueError, match="the table's empty heading"):
                    read_pasted(text)
            else:
                assert read_pasted(text) == board, text


def digits_of(board, each):
    bits = board.to_text().replace("\n", "").replace(".", "0").replace("*", "1")
    chunks = (bits[i : i + each].ljust(each, "0") for i in range(0, len(bits), each))
    return "".join("0123456789abcdefghijklmnopqrstuv"[int(chunk, 2)] for chunk in chunks)


@pytest.mark.parametrize("board", list(boards()), ids=repr)
def test_a_board_of_any_size_reads_from_each_code(board):
    mbf, (width, height) = write_mbf(board), (board.width, board.height)
    for code in [
        f"https://a.example/?b={width:02}{height:02}&m={digits_of(board, 5)}",
        f"See <https://a.example/#/e?m={digits_of(board, 5).upper()}&b={width:02}{height:02}>",
        f"{width}x{height}:0,0,u{digits_of(board, 4)}",
        f"https://a.example/mines.html#{width}x{height}%3A0%2C0%2Cu{digits_of(board, 4)}",
        mbf.hex(),
        f"`{mbf.hex(' ')}`",
        mbf.hex("\n", -16),
        ", ".join(f"0x{byte:02X}" for byte in mbf),
    ]:
        assert read_pasted(code) == board, code


@pytest.mark.parametrize(
    ("game_id", "mines", "first"),
    [
        ("9x9:1,5,m2720faba1f91865120398", 10, (1, 5)),
        ("7x11:3,6,mad23bdc4bb6b4c11d6e0", 12, (3, 6)),
    ],
)
def test_a_masked_game_id_is_unmasked(game_id, mines, first):
    """Simon Tatham's Mines made these. A wrong mask would put a mine in every other cell."""
    board = read_pasted(game_id)
    assert (board.mine_count, board.number(*first)) == (mines, 0)


def test_trimmed_rows_are_filled_out_where_the_numbers_bear_that_out():
    for name, separator in [("digits-blank-zero.txt", " "), ("sheet-blank-zero.csv", ",")]:
        lines = (INPUTS / f"import-{name}").read_text().splitlines()
        assert read_pasted("\n".join(line.rstrip(separator) for line in lines)) == RIGHT
        assert read_pasted("\n".join(separator * 2 + line for line in lines)) == RIGHT


def test_a_sheet_that_writes_out_its_safe_cells_may_have_empty_rows_and_columns():
    rows = [f",{','.join(row)},," for row in ROWS]
    assert read_pasted("\n".join([",,,,,,,,,,,", *rows[:4], ",,,,,,,,,,,", *rows[4:]])) == RIGHT


def test_rawvf_is_read_however_long_its_moves_are():
    data = (INPUTS / "import-board.rawvf").read_bytes() + b"0.1 mv 5 2 (72 24)\n" * LARGEST_INPUT
    assert read_file(data[: LARGEST_INPUT + 1]) == RIGHT


@pytest.mark.parametrize(
    ("edge", "side", "corner"),
    [("-", "-", "-"), ("-", "-", "+"), ("#", "#", "#"), ("–", "|", "–"), ("‾", "|", " ")]
    + [("-", "|", corner) for corner in ".o*"],
)
def test_no_side_or_corner_of_a_border_is_a_cell(edge, side, corner):
    for spelling, board in product(("dots", "numbers", "zero and one", "emoji"), boards()):
        text = "\n".join(bordered(edge, side, corner)(grid(board, *WRITTEN[spelling])))
        assert read_pasted(text) == board, text


def test_dashes_along_an_edge_are_cells_where_nothing_else_writes_a_blank():
    drawn = "-------\n" * 2 + "--111--\n--1*1--\n--111--\n" + "-------\n" * 2
    assert read_pasted(drawn) == Board(7, 7, [(3, 3)])
    assert read_pasted("-------\n" + "-*****-\n" * 5 + "-------").width == 7
    assert read_pasted("-----\n" * 3 + "12221\n*2**1") == Board(5, 5, [(0, 4), (2, 4), (3, 4)])


DASHES = grid(RIGHT, *WRITTEN["dashes"])
NUMBERED = grid(RIGHT, "*", lambda n: str(n or "-"))
LISTS = [f"[{', '.join(row)}]," for row in grid(RIGHT, *WRITTEN["zero and one"])]


@pytest.mark.parametrize(
    "lines",
    [
        ["|A|B|C|D|E|F|G|H|I|", "|-" * 9 + "|", *joined("|", "|")(DASHES)],
        ["| " * 9 + "|", "|-" * 9 + "|", *joined("|", "|")(DASHES)],
        ["My best 10", "-" * 10, *joined("")(DASHES)],
        ["- " * 9, *joined("\t")(grid(RIGHT, *MINUS_ONE["minus one"]))],
        [json.dumps(grid(RIGHT, *EMPTY["empty"]))],
        [json.dumps(joined("")(grid(RIGHT, *WRITTEN["nines"])))],
        joined("  ")(grid(RIGHT, *SPACES["spaces for zeros"])),
        ["2027-01-31", *ROWS],
        [f"> {row}" for row in ROWS],
    ],
    ids=lambda lines: ascii(lines[0][:20]),
)
def test_a_heading_a_rule_or_an_odd_spacing_adds_and_loses_no_row(lines):
    assert read_pasted("\n".join(lines)) == RIGHT


def with_row(y, row, rows=ROWS):
    return "\n".join([*rows[:y], row, *rows[y + 1 :]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("9x10/10\n" + "\n".join(ROWS), "Line 1 says 9 × 10, but there are 9 rows of 9 cells"),
        ("9x9x11\n" + "\n".join(ROWS), "says 11 mines, but its rows hold 10"),
        ("Easy, 9 x 9\n" + "\n".join(ROWS[:-1]), "Line 1 says 9 × 9, but there are 8 rows"),
        (with_row(0, ".*..ab..."), "Row 1, column 5 holds 'a'"),
        (with_row(0, ".*...oops...."), "Row 1, column 8 holds 'p'"),
        (with_row(8, "........* last"), "Row 9, column 10 holds 'l'"),
        (with_row(4, "and then"), "Row 5, column 1 holds 'a'"),
        (with_row(4, "....\u0301...*."), "the invisible character U\\+0301"),
        (with_row(4, "....:cat:..*."), "Row 5, column 5 holds ':cat:'"),
        (
            "9x9x10\n" + with_row(0, "HHHHHHHHH").replace("*", "F"),
            "mark 9 mines, and the board has 10",
        ),
        ("\n".join(ROWS).replace("*", "F"), "game in progress.*such as 9x9x10"),
        ("x,,,,\n,x,,,\n,,x,\n,,,x,\n,,,,x", "Row 3 has 4 cells.*An empty field counts as a cell"),
        ("|x|-|-|-|-|\n|-|-|-|-|-|\n" + "|-|x|-|-|-|\n" * 4, "Line 2 could be a table's rule"),
        ("My board,,,,\n,,,,\n" + "x,,,,\n" * 5, "Line 2 could be a gap under the title"),
        ("\n".join(["-" * 9, *joined("")(NUMBERED), "-" * 9]), "look like a border"),
        ("\n".join(["Our board", "-" * 9, *joined("")(DASHES)]), "Line 2 could be the title's"),
        ("\n".join(f"    {row.replace('.', ' ')}" for row in ROWS), "could be an indent"),
        (with_row(4, "[0, 1, 0],", LISTS), "Row 5 has 3 cells"),
        (with_row(4, LISTS[4][1:], LISTS), "Line 5 has a row without both of its brackets"),
        ("\n".join(LISTS)[:-9], "Line 9 has a row without both.*cut off"),
        ("9x9/11\n" + "\n".join(LISTS), "says 11 mines, but its rows hold 10"),
        ("?b=1&m=800g04g02401h00", "has 15 characters of mines, but a 9 × 9 board takes 17"),
        ("?b=1&m=800g04g02401h000z", "has 'z' as character 17"),
        ("?b=7&m=800g04g02401h000g", "b= must give the size"),
        ("?b=6060&m=0", "width must be from 5 to 50, not 60"),
        ("9x9n10#123456", "a seed for Simon Tatham's Mines.*copy the game ID"),
        ("https://mines.example/game/4490265784", "does not hold a board.*Export the board"),
        (write_mbf(RIGHT).hex()[:-1], "ends inside byte 24"),
        (write_mbf(RIGHT).hex()[:-4], "cut off after byte 22, at mine 10 of 10"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_what_cannot_be_read_is_named_with_what_to_do(text, message):
    with pytest.raises(ValueError, match=message):
        read_pasted(text)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\x89PNG\r\n\x1a\n" + bytes(LARGEST_INPUT), "a picture.*Type its rows"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"PK\x03\x04" + bytes(26) + b"[Content_Types].xml", "a workbook.*Save it as CSV"),
        (b"PK\x03\x04" + bytes(26) + b"board.mbf", "an archive.*Unpack it"),
        (b"<!DOCTYPE html>", "a web page"),
        ((INPUTS / "import-own-replay.evf").read_bytes(), r"a replay \(EVF\)"),
    ],
    ids=lambda value: ascii(value[:8]),
)
def test_another_kind_of_file_is_named(data, message):
    with pytest.raises(ValueError, match=message):
        read_file(data)
