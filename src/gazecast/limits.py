"""Sizes past which input is refused."""

from gazecast.errors import GazecastError

MAX_PICTURE_PIXELS = 250_000_000
MAX_FRAME_PIXELS = 70_000_000
MAX_DRAWING_PIXELS = 100_000_000
MAX_PDF_PAGES = 2000
MAX_SVG_BYTES = 200 * 2**20
MAX_WEB_PAGE_PX = 30_000
MAX_MODEL_BYTES = 4 * 2**30
MAX_TABLE_BYTES = 200 * 2**30
MAX_LINE_CHARS = 2**24
MAX_UNPACKED_BYTES = 2 * 2**30
MAX_SHEET_CELLS = 100_000_000
# A browser holds a page in memory whole.
MAX_PAGE_ITEMS = 2000
MAX_PAGE_CLIP_S = 15 * 60


def check_size(name: object, width: int, height: int, max_pixels: int) -> None:
    """Refuse a picture or frame that is empty or past its limit."""
    if width < 1 or height < 1:
        raise GazecastError(f"{name}: the picture is empty ({width} x {height} pixels)")
    if problem := past_limit(width, height, max_pixels):
        raise GazecastError(f"{name}: {problem}")


def past_limit(width: int, height: int, max_pixels: int) -> str | None:
    """What to say of a size that is past its limit."""
    if width * height <= max_pixels:
        return None
    return f"{width} x {height} is past the limit of {max_pixels // 10**6} megapixels"
