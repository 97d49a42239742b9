import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.engine import Board, check_size, classic_board
from games.engine.formats import (
    LARGEST_INPUT,
    read_file,
    read_mbf,
    read_pasted,
    write_mbf,
    write_text,
)

TEXT = "*.....\n......\n..*...\n......\n.....*\n"
BOARD = Board.from_text(TEXT)
MBF = bytes([6, 5, 0, 3, 0, 0, 2, 2, 5, 4])
NAMES_A_PLACE = re.compile(r"[Rr]ow|column|byte|character|\d+ × \d+ board|The file is a")
quickly = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def between_cells(separator):
    return "\n".join(separator.join(row) for row in TEXT.splitlines())


def test_mbf_is_the_size_the_count_and_each_mines_column_and_row():
    assert write_mbf(BOARD) == MBF
    assert read_mbf(MBF) == BOARD


@pytest.mark.parametrize(
    "size", [(5, 5, 1), (30, 16, 99), (9, 10, 10), (50, 50, 2400), (42, 46, 9)]
)
def test_both_formats_read_back_whatever_the_file_is_called(size):
    board = classic_board(*size, first=(2, 2), rng=random.Random(1))
    assert read_file(write_mbf(board), "board.txt") == board
    assert read_file(write_text(board).encode(), "board.mbf") == board


@pytest.mark.parametrize(
    "text",
    [
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        "\ufeff" + TEXT,
        "\n\n" + TEXT.replace("\n", " \n\n  "),
        *(TEXT.replace("*", mine) for mine in "xX×＊"),
        *(TEXT.replace(".", safe) for safe in "o0_-"),
        *(between_cells(separator) for separator in (" ", "\t", ", ", ";", "\xa0", " | ")),
        TEXT.replace("...", "…"),
        f"```text\n{TEXT}```",
        "*10000\n121100\n01*100\n011111\n00001*",
        MBF.hex(" ").upper(),
    ],
)
def test_text_as_people_paste_it_reads_the_same(text):
    assert read_pasted(text) == BOARD


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_file_reads_the_same_in_any_usual_encoding(encoding):
    assert read_file(between_cells("\xa0").encode(encoding)) == BOARD


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        (TEXT[1:], "Row 1 has 5 cells, but row 2 has 6.$"),
        ("\n" + TEXT.replace("..*.", "..*.."), r"Row 3 \(line 4\) has 7 cells, but row 1 has 6"),
        (TEXT[:-4], "Row 5 has 3 cells, but row 1 has 6. The text may be cut off"),
        (TEXT[:-7], "ends at row 4"),
        ("*...\n" * 5, "ends at column 4"),
        (TEXT.replace("..*.", "..*?"), "Row 3, column 4 holds '\\?'"),
        (
            TEXT.replace("..*.", "..*3"),
            "Row 3, column 4 shows 3, but the mines around it come to 1",
        ),
        (TEXT.replace("*", "."), "No row holds a mine"),
        (TEXT + "." * 51, "Row 6 has 51 cells; the most is 50"),
        ("*....\n" * 51, "Row 51 is one too many"),
        ("*****\n" * 5, "from 1 to 16 mines, not 25"),
        (" " * LARGEST_INPUT + TEXT, "past character 32,768"),
    ],
    ids=lambda value: value[:20],
)
def test_faulty_text_is_refused_with_its_place(text, message):
    with pytest.raises(ValueError, match=message):
        read_pasted(text)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (MBF[:2], "ends after byte 2"),
        (MBF[:-1], "cut off after byte 9, at mine 3 of 3"),
        (MBF + b"\0", "ends at byte 10, but the file has 11"),
        (b"\x33" + MBF[1:], "bytes 1 to 4.*width must be from 5 to 50, not 51"),
        (MBF[:-2] + b"\6\4", "Mine 3, at byte 9, is in column 7, row 5, off the 6 × 5 board"),
        (MBF[:-2] + b"\2\2", "Mine 3, at byte 9, is in column 3, row 3, like mine 2"),
        (MBF + bytes(LARGEST_INPUT), "past byte 32,768"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_faulty_mbf_is_refused_with_its_place(data, message):
    with pytest.raises(ValueError, match=message):
        read_file(data, "board.mbf")


def check_playable_or_placed(read, given_input):
    try:
        board = read(given_input)
    except ValueError as error:
        kind, message = type(error), str(error)
    else:
        return check_size(board.width, board.height, board.mine_count)
    assert kind is ValueError
    assert NAMES_A_PLACE.search(message), message
    assert message.isprintable()
    return None


@st.composite
def damaged(draw, whole, scraps):
    start = draw(st.integers(0, len(whole)))
    return whole[:start] + draw(scraps) + whole[start + draw(st.integers(0, 9)) :]


@quickly
@given(st.one_of(st.text(), st.text(".*x01 \n\r"), damaged(TEXT, st.text(max_size=4))))
def test_any_text_gives_a_playable_board_or_an_error_with_a_place(text):
    check_playable_or_placed(read_pasted, text)


@quickly
@given(
    st.one_of(
        st.binary(),
        *(damaged(b, st.binary(max_size=4)) for b in (MBF, TEXT.encode(), TEXT.encode("utf-16"))),
    )
)
def test_any_file_gives_a_playable_board_or_an_error_with_a_place(data):
    check_playable_or_placed(read_file, data)
