"""QR codes. `templates/_qr_code.html` draws one."""

from dataclasses import dataclass
from itertools import groupby

import qrcode


@dataclass(frozen=True)
class QRCode:
    size: int
    path: str
    """For an SVG path with a stroke one module wide."""


def qr_code(text: str) -> QRCode:
    # Every mask scans. Trying all eight for the best takes six times as long.
    code = qrcode.QRCode(mask_pattern=2)
    code.add_data(text)
    matrix = code.get_matrix()
    # The library's own SVG has a square for each module, which comes to megabytes on a sheet.
    rows = (
        f"M0 {y}.5" + "".join(_run(dark, len(list(run))) for dark, run in groupby(row))
        for y, row in enumerate(matrix)
    )
    return QRCode(len(matrix), "".join(rows))


def _run(dark: bool, length: int) -> str:
    return f"h{length}" if dark else f"m{length} 0"
