"""The form that imports a board."""

from typing import Any

from django import forms
from django.urls import reverse
from django.utils.html import format_html

from games.engine import Board
from games.engine.formats import LARGEST_INPUT, read_file, read_pasted
from games.engine.formats.replay_files import replay_format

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
        label="Or choose a file", required=False, help_text="MBF, CSV, RAWVF, or text."
    )

    def clean_text(self) -> Board | None:
        text = self.cleaned_data["text"]
        try:
            return read_pasted(text) if text.strip() else None
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def clean_file(self) -> Board | None:
        if not (upload := self.cleaned_data["file"]):
            return None
        data = upload.read(LARGEST_INPUT + 1)
        if kind := replay_format(data):
            message = format_html(
                'That file is a replay ({}). With an account, you can <a href="{}">import it as a '
                "replay</a>, and play its board from there.",
                kind,
                reverse("import-replays"),
            )
            raise forms.ValidationError(message, code="replay")
        try:
            return read_file(data, upload.name)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None

    def holds_only_a_replay(self) -> bool:
        return self.has_error("file", "replay") and not self.data.get("text", "").strip()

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
