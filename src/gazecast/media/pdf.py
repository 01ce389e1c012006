"""A page of a PDF as a picture. This build of PDFium has no script engine and follows no link."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import PIL.Image
import pypdfium2 as pdfium
from pypdfium2 import raw

from gazecast.errors import GazecastError
from gazecast.limits import MAX_DRAWING_PIXELS, MAX_PDF_PAGES, check_size

_PX_PER_POINT = 96 / 72
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_PDFIUM = threading.Lock()
"""No two threads may be inside PDFium, even for different files."""


def page_count(file: Path) -> int:
    """How many pages there are."""
    with _opened(file) as document:
        count = len(document)
    if count > MAX_PDF_PAGES:
        raise GazecastError(
            f"{file}: {count} pages are past the limit of {MAX_PDF_PAGES}; name those that you "
            f"want, as in {file.name}#1"
        )
    return count


def drawn_page(file: Path, number: str | None) -> PIL.Image.Image:
    """The page as a viewer shows it, at 96 pixels an inch. Numbers start at 1."""
    with _opened(file) as document:
        index = _index(file, number, len(document))
        document.init_forms()
        with closing(document[index]) as page:
            width, height = (round(side * _PX_PER_POINT) for side in page.get_size())
            check_size(f"{file}#{index + 1}", width, height, MAX_DRAWING_PIXELS)
            # The renderer rounds each side up, which would make 1280.0001 pixels 1281.
            scale = min(width / page.get_width(), height / page.get_height()) * (1 - 1e-9)
            with closing(page.render(scale=scale, rev_byteorder=True)) as bitmap:
                image: PIL.Image.Image = bitmap.to_pil().convert("RGB")
    return image if image.size == (width, height) else image.resize((width, height))


def _index(file: Path, number: str | None, count: int) -> int:
    if number is None and count > 1:
        raise GazecastError(
            f"{file}: has {count} pages, and one picture is needed here; name a page, as in "
            f"{file.name}#1"
        )
    digits = "1" if number is None else number.removeprefix("page=")
    if not (digits.isdecimal() and 1 <= int(digits) <= count):
        raise GazecastError(f"{file}: has no page '{number}'; its pages run from 1 to {count}")
    return int(digits) - 1


@contextmanager
def _opened(file: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with file.open("rb") as stream, _PDFIUM, closing(pdfium.PdfDocument(stream)) as document:
            yield document
    except OSError as error:
        raise GazecastError(f"{file}: {error.strerror}") from None
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise GazecastError(f"{file}: is encrypted; save a copy without a password") from None
        raise GazecastError(f"{file}: not a PDF with pages, or damaged or cut off") from None
