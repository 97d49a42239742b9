"""A list's file as text."""

from django.core.exceptions import ValidationError

from games.engine.formats.reading import encoding_of

LARGEST = 200_000
"""In bytes of a file, or characters of a pasted list."""

_SAVE_AS_CSV = "Save it as CSV, or copy its cells and paste them here."
_OTHER_FILES = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or a document, such as .xlsx or .numbers",
    (b"%PDF",): "a PDF",
    (b"{\\rtf",): "rich text",
}


def read_file(data: bytes) -> tuple[str, list[str]]:
    """Return a file's text, and notes on how it was read. More than `LARGEST` bytes is refused."""
    for signatures, what in _OTHER_FILES.items():
        if data.startswith(signatures):
            raise ValidationError(f"That file is {what}. {_SAVE_AS_CSV}")
    if len(data) > LARGEST:
        raise ValidationError(
            f"A file may have at most {LARGEST // 1000} kB. Keep only the names and emails."
        )
    encoding = encoding_of(data)
    text = data.decode(encoding, "replace")
    if "\0" in text:
        raise ValidationError(f"That file is not text that can be read. {_SAVE_AS_CSV}")
    if encoding != "cp1252":
        return text, []
    return text, [
        "The file is not UTF-8, so it was read as Windows-1252. If accents look wrong, save it as "
        "“CSV UTF-8”."
    ]
