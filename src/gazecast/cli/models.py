"""`gazecast models`."""

import sys
from dataclasses import asdict

import click

from gazecast.cli import options
from gazecast.cli.printing import print_json
from gazecast.jobs.text import TextTable, write_text


@click.argument(
    "model", required=False, help="Show this model's settings and training data instead."
)
@options.json
def command(model: str | None, json: bool) -> None:
    """List the models, or describe one."""
    if model is None:
        _list_all(json)
    else:
        _describe(model, json)


def _list_all(json: bool) -> None:
    from gazecast.models.catalogue import DEFAULT_MODEL, ENTRIES

    entries = ENTRIES.values()
    if json:
        print_json(
            [{"name": e.name, "uses_motion": e.uses_motion, "paper": e.paper} for e in entries]
        )
        return
    rows = [(entry.name, "yes" if entry.uses_motion else "no", entry.paper) for entry in entries]
    hint = f"The default is {DEFAULT_MODEL}. 'gazecast models NAME' shows a model's settings."
    write_text([TextTable(["model", "uses motion", "paper"], rows), hint], sys.stdout)


def _describe(source: str, json: bool) -> None:
    from gazecast.models.registry import load_model

    model = load_model(source)
    settings, studies = asdict(model.settings), model.trained_on.studies
    if json:
        print_json({"name": model.name, "settings": settings, "trained_on": studies})
        return
    table = TextTable(["setting", "value"], list(settings.items()))
    trained = f"Trained on {len(model.trained_on.fingerprints)} stimuli of {', '.join(studies)}."
    write_text([table, trained] if studies else [table], sys.stdout)
