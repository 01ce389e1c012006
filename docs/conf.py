"""Builds the site: sphinx-build -W docs build/site."""

import gazecast

project, release = "gazecast", gazecast.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc"]
myst_heading_anchors = 3

default_role = "code"  # Docstrings quote code as Markdown does.
smartquotes = False
autodoc_default_options = {
    "members": True,
    "undoc-members": True,
    "member-order": "bysource",
    # What a private base gives is shown; what these give is not repeated.
    "inherited-members": "Result, Provider, ModelSettings, BaseException, tuple, object",
    "exclude-members": "__init__, __new__",
}
autodoc_class_signature = "separated"
autodoc_preserve_defaults = True
python_maximum_signature_line_length = 90
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = f"gazecast {release}"
html_show_copyright = html_copy_source = False
