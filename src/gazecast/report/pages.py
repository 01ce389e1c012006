"""Filling the HTML templates. Every value is escaped."""

import base64
from collections.abc import Iterator
from pathlib import Path

import jinja2

from gazecast.arrays import Image
from gazecast.files import atomic_path
from gazecast.media.images import encode_picture


def render_html(template: str, /, **values: object) -> Iterator[str]:
    """A page from `templates/`, piece by piece, so that iterators are not held whole."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("gazecast.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.get_template(template).generate(values)


def picture_url(image: Image) -> str:
    """A JPEG as a data URL."""
    return f"data:image/jpeg;base64,{base64.b64encode(encode_picture(image, '.jpg')).decode()}"


def write_html(template: str, path: Path, /, **values: object) -> None:
    """Write such a page."""
    with (
        atomic_path(path) as partial,
        partial.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        file.writelines(render_html(template, **values))
