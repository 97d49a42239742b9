"""Lists as people type them and spreadsheets save them."""

import pytest
from django.core.exceptions import ValidationError

from accounts.models import User
from roster.lists.columns import read_list
from roster.lists.files import read_file
from roster.lists.rows import Order, check_rows

pytestmark = pytest.mark.django_db

CLASS = [("Zoë O'Neil", "zoe@example.org"), ("Ben Li", "")]
PLAIN = "Name,Email\nZoë O'Neil,zoe@example.org\nBen Li,\n"


def rows_of(text, order=None):
    return check_rows(read_list(text).entries, order)


def accounts_in(text, order=None):
    rows = rows_of(text, order)
    assert [row.problems for row in rows] == [[]] * len(rows)
    return [(row.name, row.email) for row in rows]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", "\t"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "\ufeffsep=;\r\n" + PLAIN.replace(",", ";"),
        "Class 7B, autumn;\n;\n" + PLAIN.replace(",", ";") + ";\n\n",
        "Students\n\n" + PLAIN,
        '"E-mail address", " NAME "\n" ZOE@example.org ", "Zoë  O’Neil"\n"","Ben Li"',
        "First name,Last name,Email\nZoë,O'Neil,zoe@example.org\nBen,Li",
        'No.;Surname;Forename;Notes;Email\n1;O\'Neil;Zoë;"a, b\nc";zoe@example.org\n2;Li;Ben;;',
        "Name;Vorname;E-Mail\nO'Neil;Zoë;zoe@example.org\nLi;Ben;",
        "Name,Last name,Email\nZoë O'Neil,O'Neil,zoe@example.org\nBen,Li,",
        "Zoë O'Neil\tzoe@example.org\nBen Li",
        "1,zoe@example.org,Zoë O'Neil\n2,,Ben Li",
        "1. Zoë O'Neil\tzoe@example.org\n2) Ben Li",
        "Student #,First Name,Last Name,Email\n1002,Zoë,O'Neil,zoe@example.org\n1003,Ben,Li,",
        "Student,First Name,Last Name,Email\n1002,Zoë,O'Neil,zoe@example.org\n1003,Ben,Li,",
        "Students,2\nLegal Surname,Preferred Forename,Email\nO'Neil,Zoë,zoe@example.org\nLi,Ben,",
        "Forename Surname,Email Address [Required]\nZoë O'Neil,zoe@example.org\nBen Li,",
        "Username,First name,Email\nZoë O'Neil,Z,zoe@example.org\nBen Li,Benjamin,",
    ],
)
def test_every_way_of_saving_a_list_gives_the_same_accounts(text):
    assert accounts_in(text) == CLASS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_in_any_usual_encoding_and_a_guess_is_told(encoding):
    text, notes = read_file(PLAIN.encode(encoding))
    assert accounts_in(text) == CLASS
    assert ("Windows-1252" in "".join(notes)) == (encoding == "cp1252")


@pytest.mark.parametrize(
    "text",
    [
        "Smith, Anna",
        '"Smith, Anna"',
        "Smith\tAnna",
        "7B\tSmith\tAnna",
        "Name\nSmith, Anna",
        'Name,Email\n"Smith, Anna",',
        "Name;Form\nSmith, Anna;7B",
        "Smith, Anna;anna@example.org",
        "Smith, Anna, anna@example.org",
    ],
)
def test_a_name_in_two_parts_is_never_guessed(text):
    assert rows_of(text)[0].problems == ["The name has two parts. Choose how to read them."]
    names = [accounts_in(text, order)[0][0] for order in Order]
    assert names == ["Anna Smith", "Smith Anna", "Smith"]


def test_a_role_beside_every_name_is_no_header():
    text = "Anna Smith,Student\nBen Li,Student"
    assert accounts_in(text, Order.FIRST_ONLY) == [("Anna Smith", ""), ("Ben Li", "")]


def test_what_only_looks_like_a_name_or_a_heading_is_not_taken_for_one():
    assert len(rows_of("Anna\nBen\nCarl\nPlayer\nDora")) == 5
    assert "like a header" in rows_of("Known-as name\nAnna")[0].problems[0]
    assert "like a total" in rows_of("Name,Form\nAnna,7B\nTotal,1")[1].problems[0]
    assert "Only the last name" in read_list("Known as,Surname\nAnna,Smith").notes[1]


def test_all_that_is_ignored_is_told():
    assert read_list("Class 7B\nForm,Name,\n7B,Anna,x").notes == [
        "Line 2 is the header. Names come from “Name”.",
        "Ignored columns: “Form”, “column 3”.",
        "Ignored above the header: “Class 7B”.",
    ]
    assert "Ignored cells: “17”, “7B”" in read_list("17,Smith,Anna,7B").notes[0]


def test_each_bad_row_has_its_line_and_its_cause(django_assert_num_queries):
    User.objects.create(username="Bill")
    causes = {
        "Anna,": "",
        "BILL,": "That name is taken.",
        "BiII,": "looks too like “Bill”, which is taken",
        " anna ,": "Line 4 has the same name",
        "Ola,": "",
        "0la,": "looks too like “Ola”, on line 8",
        "Cy,cy at home": "“cy at home” is not an email address",
        "Admin,": "keeps for itself",
        "<b>,": "cannot contain “<”",
        f"{'x' * 31},": "at most 30 characters",
        f"{'x' * 3000},": "far too long",
        ",dee@example.org": "Enter a name",
        "Smith, Eve,eve@example.org": "It has 3 cells, and the header has 2",
        "Name,Email": "repeats the header",
        '"Fay\nGus",': "more than one line",
    }
    with django_assert_num_queries(1):
        rows = rows_of("sep=,\n\nName,Email\n" + "\n".join(causes))
    assert [row.line for row in rows] == list(range(4, 4 + len(causes)))
    for row, cause in zip(rows, causes.values(), strict=True):
        assert len(row.problems) == bool(cause)
        assert cause in "".join(row.problems)


def test_a_mistyped_email_is_not_taken_for_a_surname():
    assert "not an email" in rows_of("Anna,anna@example.org\nBen,ben.example.org")[1].problems[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"PK\x03\x04" + bytes(300_000), "Save it as CSV"),
        (b"\xd0\xcf\x11\xe0", "Save it as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not text"),
        (b"Anna\n" * 40_001, "at most 200 kB"),
        (b"Anna\n" * 501, "at most 500 at once; this list has 501 rows"),
        (b"Name,Email\n,\n", "no names"),
        (b'Name,Notes\nAnna,\nBen,"left\nCy,', "Line 3 opens a quote"),
        (b"Name,Username\nAnna,anna1", "two columns that could hold the name"),
        (b"Who,Email\nAnna,anna@example.org", "no column called Name"),
        (b"x" * 150_000, "Line 1 has a cell that is far too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_list_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(ValidationError, match=cause):
        read_list(read_file(data)[0])
