"""The size on disk of a fresh environment after a plain `pip install .`, and its largest parts."""

import subprocess
import sys
import tempfile
from importlib.metadata import distributions
from pathlib import Path

import harness

SMALLEST_LISTED_MB = 50


def megabytes(paths):
    """As `du -m` counts them."""
    return sum(Path(path).lstat().st_blocks for path in paths) * 512 / 2**20


with tempfile.TemporaryDirectory() as folder:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([f"{folder}/bin/pip", "install", "-q", harness.DOCS.parent], check=True)
    total_mb = megabytes(Path(folder).rglob("*"))
    packages = distributions(path=map(str, Path(folder).glob("lib/*/site-packages")))
    sizes = [
        (f"{package.name} {package.version}", megabytes(map(package.locate_file, package.files)))
        for package in packages
    ]
rows = sorted((row for row in sizes if row[1] >= SMALLEST_LISTED_MB), key=lambda row: -row[1])
rows += [("the rest", total_mb - sum(size for _, size in rows)), ("**in all**", total_mb)]
harness.publish(
    "speed.md",
    "size",
    ["package", "MB"],
    [(name, f"{size:,.0f}") for name, size in rows],
    f"Python {sys.version_info.major}.{sys.version_info.minor}.",
)
