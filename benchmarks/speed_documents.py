"""Whole-process times for PDF and SVG files."""

import statistics
import tempfile
from pathlib import Path

from harness import on_yardstick, photo, publish, run_command

import matplotlib.pyplot as plt
from matplotlib.backends.backend_pdf import PdfPages

PAGES, RUNS = 20, 3


def write_slides(folder):
    """A deck with text, a chart and a photograph on each 16:9 slide, and its last slide alone."""
    with PdfPages(folder / "deck.pdf") as deck:
        for number in range(1, PAGES + 1):
            slide = plt.figure(figsize=(40 / 3, 7.5), dpi=96)
            slide.text(0.06, 0.86, f"Results of week {number}", size=40, weight="bold")
            slide.text(0.06, 0.66, "\n".join(["Sales rose in every region"] * 3), size=20)
            slide.add_axes((0.08, 0.1, 0.38, 0.45)).bar(range(6), range(number, number + 6))
            picture = slide.add_axes((0.54, 0.1, 0.4, 0.7))
            picture.imshow(photo()), picture.set_axis_off()
            deck.savefig(slide)
            plt.close(slide)
    slide.savefig(folder / "slide.svg"), slide.savefig(folder / "slide.png")


def main():
    with tempfile.TemporaryDirectory() as name:
        folder, rows = Path(name), []
        write_slides(folder)
        for what, file in [
            (f"A PDF of {PAGES} slides", "deck.pdf"),
            ("One slide as SVG", "slide.svg"),
            ("One slide as PNG", "slide.png"),
        ]:
            runs = [
                run_command("predict", folder / file, "--out", folder / f"{file}_{run}")[0]
                for run in range(RUNS)
            ]
            rows.append([what, f"{on_yardstick(statistics.median(runs)):.2f}"])
    publish("speed.md", "documents", ["`predict`, to overlays", "s"], rows)


if __name__ == "__main__":
    main()
