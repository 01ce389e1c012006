"""Writes api.md from the signatures and docstrings of the public names."""

import ast
import inspect
import re
import textwrap
from itertools import pairwise
from pathlib import Path

import gazecast

PAGE = Path(__file__).with_suffix(".md")
INTRODUCTION = """\
# API reference

Every name of `import gazecast`; `python docs/api.py` writes this page from the source.
[Using gazecast from Python](python.md) has what the calls share. The examples are run as tests,
beside `photo.jpg`, `clip.mp4`, a study `lab`, and its `gaze.csv` and `pictures`.

| type | stands for |
| --- | --- |
| `PathLike` | A string or a path. |
| `PictureSource`, `Source` | A path, a PIL image or [an array](predicting.md#inputs). A `Source` may also be a clip's path. |
| `ModelSource` | [Whatever stands for a model](models.md#what-stands-for-a-model); None for the default. |
| `Contenders` | One `ModelSource`, a list, or a dict that names them. |
| `StudySource` | A study's folder, or a `Study`. |
| `RegionSource` | Any of the [forms of regions](regions.md). |
| `Progress` | A function that is told how much is done, and of how much. |
| `Image`, `Map` | NumPy arrays: `uint8` RGB, and two-dimensional `float32`. |"""  # noqa: E501


def reference():
    public = {name: getattr(gazecast, name) for name in sorted(gazecast.__all__)}
    parts = [INTRODUCTION]
    for title, is_kind in (("Functions", inspect.isfunction), ("Classes", inspect.isclass)):
        names = [name for name, value in public.items() if is_kind(value)]
        links = ", ".join(f"[`{name}`](#{name.lower()})" for name in names)
        parts += [f"## {title}", textwrap.fill(links, 100)]
        for name in names:
            describe = _class if title == "Classes" else _function
            parts += [f"### {name}", *describe(public[name], public.values())]
    return "\n\n".join(filter(None, parts)) + "\n"


def _function(function, _public):
    node = _parsed(function)
    line = _signature(node)
    if len(line) > 100:
        line = _signature(node, separator=",\n    ").replace("(", "(\n    ", 1)
        line = ",\n) ->".join(line.rsplit(") ->", 1))
    return [f"```py\n{line}\n```", _prose(ast.get_docstring(node))]


def _class(kind, public):
    parent = next((base for base in kind.__mro__[1:] if base in public), None)
    own = [c for c in kind.__mro__ if c.__module__.startswith("gazecast.")]
    members = {}
    for base in [c for c in own if not (parent and issubclass(parent, c))]:
        for name, line in _members(_parsed(base)):
            # What a public parent describes is not repeated, unless there is more to say.
            if not name.startswith("_") and (line[1] or not hasattr(parent, name)):
                members.setdefault(name, line)
    items = [f"- `{code}`{text and f': {text}'}" for code, text in members.values()]
    return [
        parent and f"A [`{parent.__name__}`](#{parent.__name__.lower()}).",
        _prose(ast.get_docstring(_parsed(kind))),
        "\n".join(items),
    ]


def _members(node):
    for member, following in pairwise([*node.body, None]):
        if isinstance(member, ast.AnnAssign):
            is_described = isinstance(following, ast.Expr)
            text = following.value.value if is_described else ""
            code = f"{member.target.id}: {_unquoted(member.annotation)}"
            yield member.target.id, (code, _one_line(text))
        elif isinstance(member, ast.FunctionDef):
            is_value = {"property", "cached_property"} & set(
                map(ast.unparse, member.decorator_list)
            )
            code = f"{member.name}: {_unquoted(member.returns)}" if is_value else _signature(member)
            yield member.name, (code, _one_line(ast.get_docstring(member) or ""))


def _signature(node, separator=", "):
    given = node.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
    parts = list(map(_parameter, positional, defaults))
    parts[len(given.posonlyargs) : len(given.posonlyargs)] = ["/"] * bool(given.posonlyargs)
    parts += ["*"] * bool(given.kwonlyargs) + list(
        map(_parameter, given.kwonlyargs, given.kw_defaults)
    )
    parts += [f"**{_parameter(given.kwarg, None)}"] if given.kwarg else []
    listed = separator.join(part for part in parts if part not in ("self", "cls"))
    return f"{node.name}({listed}) -> {_unquoted(node.returns)}"


def _parameter(node, default):
    typed = f"{node.arg}: {_unquoted(node.annotation)}" if node.annotation else node.arg
    if default is None:
        return typed
    value = ast.unparse(default)
    return f"{typed} = {repr(getattr(gazecast.files, value)) if value.endswith('_OUT') else value}"


def _unquoted(annotation):
    is_quoted = isinstance(annotation, ast.Constant) and annotation.value
    return annotation.value if is_quoted else ast.unparse(annotation)


def _parsed(value):
    return ast.parse(textwrap.dedent(inspect.getsource(value))).body[0]


def _prose(docstring):
    return re.sub(r"(?ms)^(>>> .*?)(?=\n\n|\Z)", "```pycon\n\\1\n```", docstring)


def _one_line(docstring):
    return " ".join(docstring.split(">>>")[0].split())


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")
