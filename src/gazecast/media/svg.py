"""An SVG file as a picture. resvg has no scripts and no network, but would open linked files."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

import PIL.Image
import resvg_py
from PIL.PngImagePlugin import PngImageFile

from gazecast.errors import GazecastError
from gazecast.limits import MAX_DRAWING_PIXELS, MAX_SVG_BYTES, check_size

_NAMESPACE = "http://www.w3.org/2000/svg"
_PX_PER_UNIT = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16}
_PX_PER_UNIT |= {"em": 16, "ex": 8}
_NUMBER = r"[-+]?(?:\d{1,20}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
_INSIDE = re.compile(r"\s*(#[^/\\]*|data:[^,#]*,.*|)", re.DOTALL)
_FONTS = Path(__file__).parents[1] / "report" / "fonts"
_FAMILIES = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")


def drawn_svg(file: Path) -> PIL.Image.Image:
    """The drawing at the size that it states, at 96 pixels an inch, with its transparency."""
    try:
        if file.stat().st_size > MAX_SVG_BYTES:
            raise GazecastError(f"{file}: past the limit of {MAX_SVG_BYTES >> 20} MB for SVG")
        root = ElementTree.parse(file).getroot()
        if root.tag == "svg":
            root.set("xmlns", _NAMESPACE)
        elif root.tag != f"{{{_NAMESPACE}}}svg":
            raise GazecastError(f"{file}: not an SVG drawing")
        _refuse_links(root, file)
        width, height = _size(root, file)
        check_size(file, width, height, MAX_DRAWING_PIXELS)
        root.attrib |= {"width": str(width), "height": str(height)}
        png = resvg_py.svg_to_bytes(
            ElementTree.tostring(root, encoding="unicode"),
            dpi=96,
            resources_dir=str(file),  # No folder, so no relative name leads anywhere.
            font_dirs=[str(_FONTS)],
            # Text whose font is not installed would otherwise vanish.
            **{f"{family}_family": "DejaVu Sans" for family in _FAMILIES},  # type: ignore[arg-type]
        )
    except GazecastError:
        raise
    except OSError as error:
        raise GazecastError(f"{file}: {error.strerror}") from None
    except (ElementTree.ParseError, ValueError, LookupError, RecursionError) as error:
        raise GazecastError(f"{file}: the drawing is damaged or cut off ({error})") from None
    return PngImageFile(io.BytesIO(png))


def _refuse_links(root: ElementTree.Element, file: Path) -> None:
    """Drawn without a picture that it links to, a design would be another design."""
    for element in root.iter():
        if _local(element.tag) in ("image", "feImage", "use"):
            for name, target in element.items():
                if _local(name) == "href" and not _INSIDE.fullmatch(target):
                    raise GazecastError(
                        f"{file}: links to '{target[:100]}', and a drawing may read nothing but "
                        "itself; export it with its pictures embedded"
                    )


def _size(root: ElementTree.Element, file: Path) -> tuple[int, int]:
    width, height = (_length_px(root.get(side, "")) for side in ("width", "height"))
    view = [float(number) for number in re.findall(_NUMBER, root.get("viewBox", ""))][2:]
    if len(view) == 2 and min(view) > 0:
        scale = width / view[0] if width else height / view[1] if height else 1
        width, height = width or view[0] * scale, height or view[1] * scale
    if width is None or height is None:
        raise GazecastError(f"{file}: states no size; give it a viewBox, or a width and a height")
    return round(width), round(height)


def _length_px(text: str) -> float | None:
    found = re.fullmatch(rf"\s*({_NUMBER})({'|'.join(_PX_PER_UNIT)})\s*", text)
    return float(found[1]) * _PX_PER_UNIT[found[2]] if found else None


def _local(name: str) -> str:
    return name.rpartition("}")[2]
