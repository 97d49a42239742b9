"""The form on which an administrator sets the branding."""

import base64
import re
from contextlib import suppress
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from PIL import ImageColor

from branding import logos, markdown, services
from branding.accent import DEFAULT_ACCENT
from branding.contrast import spelled
from branding.current import DEFAULT_NAME
from branding.models import LONGEST_ANNOUNCEMENT, LONGEST_CONTACT, LONGEST_NAME, PAGES, Branding
from core.offload import pools
from core.text import BYTE_ORDER_MARK, clean_title, normalized, tidy_title

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
# Text copied from a web page may have no-break spaces here, where Markdown needs plain ones.
_LINE_MARKERS = re.compile(r"^[ \xa0#>*+\d.-]+", re.MULTILINE)


def _as_text(png: bytes) -> str:
    return base64.b64encode(png).decode()


class LineField(forms.CharField):
    def __init__(self, *, longest: int, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.longest = longest

    def to_python(self, value: Any) -> str:
        text = tidy_title(value or "")
        return text and clean_title(text, longest=self.longest)


class ColourField(LineField):
    def to_python(self, value: Any) -> str:
        if not (text := super().to_python(value)):
            return ""
        for spelling in (text, f"#{text}", text.replace(" ", "")):
            with suppress(ValueError):
                colour = spelled(ImageColor.getrgb(spelling)[:3])
                return "" if colour == DEFAULT_ACCENT else colour
        raise ValidationError("That is not a colour. Write one like #1a6fb5, or like teal.")


class DayField(forms.DateField):
    # Year first only: 01/02 is January in some countries and February in others.
    input_formats = ("%Y-%m-%d",)
    default_error_messages = {"invalid": "Write the date like 2030-01-31."}
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")


class PageField(forms.CharField):
    widget = forms.Textarea({"rows": 8})

    def to_python(self, value: Any) -> str:
        lines = normalized("NFC", value or "").replace(BYTE_ORDER_MARK, "").splitlines()
        text = "\n".join(lines).strip()
        if len(text) > markdown.LONGEST_PAGE:
            limit = f"{markdown.LONGEST_PAGE:,} characters"
            raise ValidationError(f"Use at most {limit}; this has {len(text):,}.")
        text = _LINE_MARKERS.sub(lambda markers: markers[0].replace("\xa0", " "), text)
        if found := _CONTROL_CHARACTER.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise ValidationError(
                f"Remove the control character U+{ord(found[0]):04X} from line {line}."
            )
        markdown.check_page(text)
        return text


class BrandingForm(forms.Form):
    name = LineField(
        longest=LONGEST_NAME,
        help_text=f"Up to {LONGEST_NAME} characters, for the header, titles, mail and the "
        "installed app.",
        widget=forms.TextInput({"placeholder": DEFAULT_NAME}),
    )
    logo = forms.FileField(
        required=False,
        help_text=f"A PNG, JPEG, WebP or GIF of up to {logos.MOST_MEGABYTES} MB. It is also the "
        "site’s icon, so a square one works best.",
        widget=forms.FileInput(
            {
                "accept": "image/png,image/jpeg,image/webp,image/gif",
                "data-megabytes": logos.MOST_MEGABYTES,
            }
        ),
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)
    accent = ColourField(
        longest=40,
        label="Accent colour",
        help_text="Any colour, like #1a6fb5 or teal, for buttons and highlights. It is made "
        "lighter or darker where it would be hard to read. The board keeps its own colours.",
        widget=forms.TextInput({"placeholder": DEFAULT_ACCENT}),
    )
    contact = LineField(
        longest=LONGEST_CONTACT,
        help_text="An email address, a web address or plain words. It is in every page’s footer, "
        "where anyone can read it.",
    )
    announcement = LineField(
        longest=LONGEST_ANNOUNCEMENT,
        help_text=f"Up to {LONGEST_ANNOUNCEMENT} characters, above every page. It takes **bold** "
        "and [links](/daily/). Whoever dismisses it sees it again only when its text changes.",
        widget=forms.Textarea({"rows": 2}),
    )
    first_day = DayField(required=False, help_text="Blank starts it at once.")
    last_day = DayField(required=False, help_text="Blank leaves it up.")
    about = PageField(required=False)
    privacy = PageField(
        required=False,
        help_text="The default lists what the software stores, and follows the site’s settings "
        "and upgrades. A text of your own replaces it, and is yours to keep true.",
    )
    terms = PageField(required=False)
    # A browser empties a file field when the form comes back, so the picture travels here.
    chosen_logo = forms.CharField(required=False, widget=forms.HiddenInput)
    # A digest of each value as it was when the form was first drawn.
    seen = forms.RegexField(
        rf"^([0-9a-f]{{12}} ?){{{len(services.EDITABLE)}}}$",
        widget=forms.HiddenInput,
        error_messages=dict.fromkeys(
            ["required", "invalid"], "This form is out of date. Copy your text, and open it again."
        ),
    )

    def __init__(self, data: Any = None, files: Any = None, *, row: Branding) -> None:
        initial = {field: getattr(row, field) for field in services.EDITABLE if field != "logo"}
        initial["seen"] = " ".join(services.digests(row).values())
        super().__init__(data and data.copy(), files, initial=initial, label_suffix="")

    def _sent_back(self, field: str, value: str) -> None:
        self.data[field] = value  # type: ignore[index]

    def clean_logo(self) -> logos.Logo | None:
        upload, kept = self.cleaned_data["logo"], self.data.get("chosen_logo", "")
        self._sent_back("chosen_logo", "")
        if self["remove_logo"].data and not upload:
            return None
        try:
            if upload:
                logos.check_size(upload.size)
            if not (data := upload.read() if upload else base64.b64decode(kept)):
                return None
            # In a process of its own, where a heavy picture holds up no page.
            logo = pools.imports.run_blocking(logos.make_logo, data)
        except logos.BadLogo as error:
            raise ValidationError(str(error)) from None
        except ValueError:
            raise ValidationError("Choose the picture again.") from None
        self._sent_back("chosen_logo", _as_text(logo.source))
        self._sent_back("remove_logo", "")
        return logo

    def chosen_logo_url(self) -> str:
        """Return the picture that waits to be saved, as the header would show it."""
        logo = self.cleaned_data.get("logo") if self.is_bound else None
        return f"data:image/png;base64,{_as_text(logo.files['logo'])}" if logo else ""

    def _seen(self) -> dict[str, str]:
        digests = re.findall(r"\w{12}", self.cleaned_data["seen"])
        return dict(zip(services.EDITABLE, digests, strict=True))

    def change_arguments(self) -> dict[str, Any]:
        """Return the arguments of `services.change`."""
        values = {field: self.cleaned_data[field] for field in services.EDITABLE}
        logo = values.pop("logo")
        if self.cleaned_data["remove_logo"]:
            values["logo"] = ""
        return {"values": values, "seen": self._seen(), "logo": logo}

    def tell_of(self, overtaken: services.Overtaken) -> None:
        """Show what the other editor wrote. Having seen it, this one may save over it."""
        seen = self._seen()
        for field, theirs in overtaken.theirs.items():
            seen[field] = services.digest(theirs)
            if not theirs:
                what = "cleared this"
            elif field in PAGES:
                what = "changed this page, as its link below shows,"
            else:
                what = "changed the logo" if field == "logo" else f"changed this to “{theirs}”"
            self.add_error(
                field,
                f"Another administrator {what} while you were editing. "
                "Save again to replace theirs with yours.",
            )
        self._sent_back("seen", " ".join(seen.values()))
