"""The form that imports a board."""

from typing import Any

from django import forms

from games.engine import Board
from games.engine.formats import LARGEST_INPUT, read_file, read_pasted

EXAMPLE = "..*......\n.........\n*....*...\n.......*.\n...*....."


class ImportForm(forms.Form):
    text = forms.CharField(
        label="Paste a board",
        required=False,
        strip=False,  # Errors count the lines as they were pasted.
        help_text="A line for each row: * or x for a mine, a dot for a safe cell.",
        widget=forms.Textarea(
            {"placeholder": EXAMPLE, "wrap": "off", "spellcheck": "false", "autocapitalize": "off"}
        ),
    )
    file = forms.FileField(
        label="Or choose a file", required=False, help_text="MBF, or the same text in a file."
    )

    def clean_text(self) -> Board | None:
        text = self.cleaned_data["text"]
        try:
            return read_pasted(text) if text.strip() else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_file(self) -> Board | None:
        upload = self.cleaned_data["file"]
        try:
            return read_file(upload.read(LARGEST_INPUT + 1), upload.name) if upload else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        boards = {board for board in self.cleaned_data.values() if board}
        if not boards:
            raise forms.ValidationError("Paste a board, or choose a file.")
        if len(boards) > 1:
            raise forms.ValidationError(
                "The text and the file hold different boards. Give just one."
            )
        return {"board": boards.pop()}
