"""The package as a programmer meets it."""

import ast
import doctest
import inspect
import re
import runpy
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import MISSING, fields
from importlib import import_module
from pathlib import Path

import pytest

import gazecast
from gazecast.cli.main import COMMAND_MODULES, FLAGS
from gazecast.media.images import save_picture
from gazecast.study.importers.options import ImportOptions

from scenes import photo, write_clip, write_study

ROOT, PACKAGE = Path(__file__).parent.parent, Path(gazecast.__file__).parent
SOURCES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path.read_text("utf-8")
    for path in sorted(PACKAGE.rglob("*.py"))
}


def nodes(kind, outside="nothing"):
    trees = (ast.parse(text) for module, text in SOURCES.items() if outside not in module)
    return [node for tree in trees for node in ast.walk(tree) if isinstance(node, kind)]


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    save_picture(photo(), folder / "photo.jpg")
    write_clip(folder / "clip.mp4", [photo()] * 3)
    shutil.copytree(write_study(folder / "lab") / "stimuli", folder / "pictures")
    shutil.copy(folder / "lab/fixations.csv", folder / "gaze.csv")
    return folder


@pytest.fixture
def among_samples(samples, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(samples, tmp_path / "work"))


@pytest.mark.parametrize("module", [name for name, text in SOURCES.items() if ">>> " in text])
def test_examples_in_docstrings_run(module, among_samples):
    loaded = import_module(module.removesuffix(".__init__"))
    failed, tried = doctest.testmod(loaded, extraglobs={"gazecast": gazecast})
    assert tried and not failed


def test_the_typed_program_runs(among_samples):
    assert runpy.run_path(ROOT / "tests/typed_program.py")["found"]["box"].share > 0


def test_type_checkers_see_every_public_name_where_it_is():
    imports = re.findall(r"from (gazecast\.\S+) import (\w+) as", SOURCES["gazecast.__init__"])
    homes = {name: getattr(gazecast, name).__module__ for name in dir(gazecast)}
    assert {name: home for home, name in imports} == homes


@pytest.mark.parametrize("name", [name for name in gazecast.__all__ if name.islower()])
def test_a_public_function_has_an_example_and_real_keywords(name):
    function = getattr(gazecast, name)
    assert ">>> " in function.__doc__
    # A model's settings depend on the model.
    assert "**" not in str(inspect.signature(function)) or name == "load"


def test_public_signatures_can_be_inspected():
    """An annotation fails there if only type checkers import what it names."""
    for name in gazecast.__all__:
        public = getattr(gazecast, name)
        methods = inspect.getmembers(public, inspect.isroutine) if inspect.isclass(public) else []
        for label, function in [(name, public), *methods]:
            if label == "__init__" or not label.startswith("_"):
                getattr(function, "__annotations__", None)


@pytest.mark.parametrize("function", [gazecast.import_study, gazecast.make_study])
def test_every_import_option_is_a_keyword_with_the_same_default(function):
    keywords = inspect.signature(function).parameters
    for option in fields(ImportOptions):
        default = None if option.default is MISSING else option.default
        assert keywords[option.name].default == default


def test_importing_loads_nothing_and_submodules_still_resolve():
    program = """
import sys, gazecast
assert [name for name in sys.modules if "gazecast." in name or name == "numpy"] == ["gazecast.lazy"]
gazecast.load
gazecast.vision.temporal.LagBuffer, gazecast.evaluation.metrics.nss, gazecast.models.bank.lasso
assert not hasattr(gazecast, "nothing") and not hasattr(gazecast.vision, "nothing")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert not done.stderr


def test_only_the_command_line_spells_out_flags():
    docstrings = {
        node.value.value for node in nodes(ast.Expr) if isinstance(node.value, ast.Constant)
    }
    texts = {str(node.value) for node in nodes(ast.Constant, outside=".cli.")} - docstrings
    browser = ast.walk(ast.parse(SOURCES["gazecast.media.browser"]))  # Those are Chromium's own.
    texts -= {str(node.value) for node in browser if isinstance(node, ast.Constant)}
    assert not [text for text in texts if re.search(r"(^|\s)--[a-z]", text)]


def test_every_option_that_a_message_names_is_a_keyword_and_a_flag(cli):
    named = {call.args[0] for call in nodes(ast.Call) if ast.unparse(call.func) == "option"}
    keywords = {node.value for node in named if isinstance(node, ast.Constant)}
    functions = [getattr(gazecast, name) for name in gazecast.__all__ if name.islower()]
    assert keywords <= {name for f in functions for name in inspect.signature(f).parameters}
    flags = re.findall(r"--[\w-]+", "".join(cli(name, "--help").out for name in COMMAND_MODULES))
    assert {FLAGS.get(name, f"--{name.replace('_', '-')}") for name in keywords} <= set(flags)


def test_python_names_keywords_and_the_command_flags(cli, among_samples):
    assert "--errors-from STUDY" in cli("regions", "photo.jpg", "--set", "foveate=true").out
    model = gazecast.load(foveate=True)
    assert "`errors_from='STUDY'`" in gazecast.regions("photo.jpg", model=model).notes[0]
    assert "--first runs" in cli("regions", "photo.jpg", "--first", 0).err


def test_no_class_name_occurs_twice():
    uses = Counter(node.name for node in nodes(ast.ClassDef))
    assert [name for name, count in uses.items() if count > 1] == []
