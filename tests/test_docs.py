"""The docs' examples are run word for word. The site's build checks their links."""

import re
import shlex
import shutil
import subprocess
import sys

import polars as pl
import pytest
from doc_samples import DOCS, examples, write_samples

import gazecast
from gazecast.models.catalogue import ENTRIES

README = (DOCS.parent / "README.md").read_text("utf-8")
PAGES = ["../README.md", *sorted(page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md"))]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    write_samples(folder)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_the_examples_run_and_write_the_files_they_name(page, samples, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := shutil.copytree(samples, tmp_path / "work"))
    for language, code in examples(page):
        if language == "python":
            exec(code, {})
            continue
        for line in code.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if not program.startswith("python"):  # The README's set-up, which CI runs.
                run = cli(*arguments)
                assert (program, run.status) == ("gazecast", 0), run.err
    if page.startswith("walkthroughs"):
        text = (DOCS / page).read_text("utf-8")
        for name in re.findall(r"`([\w/-]+\.(?:png|html|csv|mp4|gazecast))`", text):
            assert (folder / name).exists()
    if page.endswith("researcher.md"):
        maps, cup = pl.read_csv("measures/tests.csv").head(2).rows(named=True)
        assert maps["design"] == "within" and max(maps["p"], cup["p"]) < 0.05
        assert cup["difference"] == pytest.approx(0.7 - 0.2, abs=0.08)


def test_the_readme_and_the_overview_have_the_measured_figures():
    script = DOCS.parent / "benchmarks/headlines.py"
    drawn = subprocess.check_output([sys.executable, "-X", "utf8", script], encoding="utf-8")
    overview, headlines = re.split(r"\n{2,}", drawn.strip())
    stale = "run python benchmarks/headlines.py --write"
    assert headlines in README, stale
    assert overview in (DOCS / "accuracy.md").read_text("utf-8"), stale
    assert f" {len(ENTRIES)} models" in README


def test_the_readme_tests_as_ci_does():
    assert (DOCS.parent / ".ci/run").read_text("utf-8").splitlines()[-1] in README.splitlines()


def test_the_readme_names_the_projects_python():
    version = (DOCS.parent / ".python-version").read_text("utf-8").strip()
    assert set(re.findall(r"^python(\S*) -m venv", README, re.MULTILINE)) == {version}


def test_the_changelog_opens_with_this_version():
    changelog = (DOCS.parent / "CHANGELOG.md").read_text("utf-8")
    assert re.search(r"^## (.*)", changelog, re.MULTILINE)[1] in (
        gazecast.__version__,
        "Unreleased",
    )
