"""What every page shows of the branding, kept in each process so that no page asks for it."""

from dataclasses import dataclass

DEFAULT_NAME = "Beaconfield"


@dataclass(frozen=True)
class CurrentBranding:
    name: str = DEFAULT_NAME

    @property
    def logo_url(self) -> str:
        from django.templatetags.static import static

        return static("core/icon.svg")

    @property
    def style_url(self) -> str:
        return ""


def current_branding() -> CurrentBranding:
    return CurrentBranding()


def context(request: object) -> dict[str, object]:
    return {"branding": current_branding()}
