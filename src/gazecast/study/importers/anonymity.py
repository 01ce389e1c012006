"""What a study may say about its observers: codes for names, and only harmless variables."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from gazecast.errors import GazecastError, option
from gazecast.media.sources import natural_key
from gazecast.study.importers.options import ImportOptions
from gazecast.study.importers.placed import Placed, PlacedTrial
from gazecast.study.importers.stimuli import StimulusFile
from gazecast.study.importers.summary import Tally
from gazecast.study.importers.variables import is_chosen, is_of_design, is_technical, study_name
from gazecast.study.names import words_of
from gazecast.study.tables import column_key

_STUDY_COLUMNS = ("stimulus", "observer", "x", "y", "onset_ms", "duration_ms", "trial", "ordinal")
_PERSONAL = re.compile(
    r"^(first|last|full|sur|user|nick)?name$|participant|subj|observer|experimenter|operator|"
    r"recording|session|worker|prolific|assignment|initials|mail|phone|address|postcode|birth|"
    r"gender|ethnic|diagnos|comment|useragent|hostname|logfile|datafile|datetime|timeofday"
)
_PERSONAL_WORDS = frozenset("age sex dob ip zip city date day note notes user pid path".split())
_TRACEABLE = re.compile(
    r"(?i)\w@\w|\d{4}[-/.]\d\d[-/.]\d\d|\d\d[-/.]\d\d[-/.]\d{4}|(?<![\d.])\d{8}|[0-9a-f-]{20}|"
    r"(users|home)[\\/]|.{100}"
)
"""An address, a date, a long code, a home folder or free text."""
_IDLE = r"[01]([.,]0*)?"
"""What a tracker's unused channels hold."""
_MOST_NAMED = 12


@dataclass(frozen=True)
class Disclosure:
    """How observers and variables appear in the study."""

    codes: dict[str, str]
    """Each observer's name in the data, and in the study."""
    variables: list[str]
    keeps_labels: bool
    """Whether trials have the experiment's labels, rather than numbers."""

    def masked(self, cells: pl.Series) -> pl.Series:
        """The cells with codes in place of observers' names."""
        codes = {words_of(name): code for name, code in self.codes.items() if code != name}
        pattern = _any_name(name for name, code in self.codes.items() if code != name)
        new = {
            text: pattern.sub(lambda found: codes.get(words_of(found[0]), ""), text)
            for text in cells.drop_nulls().unique().cast(pl.String)
            if pattern.search(text)
        }
        return cells.cast(pl.String).replace(new) if new else cells


def disclosure(
    placed: Mapping[StimulusFile, Placed], options: ImportOptions, tally: Tally
) -> Disclosure:
    """Give the observers codes, and choose the variables."""
    trials = [trial for entry in placed.values() for trial in entry.trials if len(trial.gaze)]
    observers = sorted(sorted({trial.observer for trial in trials}), key=natural_key)
    digits = max(2, len(str(len(observers))))
    codes = {
        name: name if options.keep_names else f"p{number:0{digits}}"
        for number, name in enumerate(observers, start=1)
    }
    secret = [] if options.keep_names else observers
    labels = {trial.label for trial in trials} - {""}
    is_plain = all(re.fullmatch(r"(?i)(trial\W*)?[\d.]{1,6}", label) for label in labels)
    keeps_labels = is_plain or not (
        _gives_away(labels, secret, is_strict=True)
        or _is_private(_holders((trial.label, trial.observer) for trial in trials), observers)
    )
    if not keeps_labels:
        tally.note("Trials are numbered, since their labels could identify a person.")
    return Disclosure(codes, _variables(trials, observers, secret, options, tally), keeps_labels)


def _variables(
    trials: list[PlacedTrial],
    observers: list[str],
    secret: list[str],
    options: ImportOptions,
    tally: Tally,
) -> list[str]:
    names = list(dict.fromkeys(name for trial in trials for name in trial.variables))
    for wanted in options.keep:
        if column_key(wanted) not in map(column_key, names):
            raise GazecastError(
                f"{option('keep')}: no column without a role and no trial variable is named "
                f"{wanted!r}. There are: {', '.join(names)[:400] or 'none'}."
            )
    kept, withheld = [], []
    for name in names:
        cells = [(trial.variables.get(name), trial.observer) for trial in trials]
        texts = [(cell, observer) for cell, observer in cells if isinstance(cell, str)]
        if is_chosen(name, options):
            kept.append(name)
        elif name in _STUDY_COLUMNS or is_technical(name):
            continue
        elif any(isinstance(cell, pl.Series) for cell, _ in cells):
            tally.note(f"{name!r} changes within trials. {option('keep', name)} keeps it.")
        elif _is_harmless(name, _holders(texts), observers, secret):
            kept.append(name)
        elif not all(re.fullmatch(_IDLE, text) for text, _ in texts):
            withheld.append(name)
    if withheld:
        listed = ", ".join(withheld[:_MOST_NAMED]) + (" and more" if withheld[_MOST_NAMED:] else "")
        tally.note(
            f"Left out, since they could identify a person or never change: {listed}. "
            f"{option('keep')} keeps one."
        )
    return kept


def column_name(variable: str) -> str:
    """The variable's column in the study."""
    return f"{variable}_given" if variable in _STUDY_COLUMNS else study_name(variable)


def _holders(cells: Iterable[tuple[str, str]]) -> dict[str, set[str]]:
    """The observers who have each value."""
    holders = defaultdict(set)
    for text, observer in cells:
        holders[text].add(observer)
    return holders


def _is_harmless(
    name: str, holders: dict[str, set[str]], observers: list[str], secret: list[str]
) -> bool:
    if is_of_design(name) and (
        not _PERSONAL.search(column_key(name).removeprefix("participant").removeprefix("subject"))
        or all(len(text) < 3 for text in holders)
    ):
        is_of_one_each = len(holders) > 3 and _is_private(holders, observers)
        return not is_of_one_each and not _gives_away(holders, secret, is_strict=False)
    if _PERSONAL.search(column_key(name)) or _PERSONAL_WORDS & set(words_of(name)):
        return False
    if len(holders) < 2 or _gives_away(holders, secret, is_strict=True):
        return False
    is_of_observers = sum(map(len, holders.values())) == len(set().union(*holders.values()))
    if is_of_observers:
        return all(len(who) > 1 for who in holders.values())
    is_numeric = all(re.fullmatch(r"[-+\d.,eE]+", text) for text in holders)
    return is_numeric or not _is_private(holders, observers)


def _is_private(holders: dict[str, set[str]], observers: list[str]) -> bool:
    """Whether most values belong to one observer of several."""
    return len(observers) > 1 and 2 * sum(len(who) == 1 for who in holders.values()) > len(holders)


def _gives_away(texts: Iterable[str], names: Sequence[str], *, is_strict: bool) -> bool:
    """Whether a text can be traced, or holds a name; if strict, any word of just one name."""
    counts = Counter(word for name in names for word in set(words_of(name)))
    parts = [word for word, count in counts.items() if count == 1 and len(word) > 2]
    pattern = _any_name([*names, *(parts if is_strict else ())])
    return any(_TRACEABLE.search(text) or pattern.search(text) for text in texts)


def _any_name(names: Iterable[str]) -> re.Pattern[str]:
    """Finds a name however it is spaced. A number or a single letter is taken for no name."""
    spellings = [
        r"[\W_]*".join(f"0*{word}" if word.isdecimal() else re.escape(word) for word in words)
        + (r"(?!\d)" if words[-1].isdecimal() else r"(?-i:(?![a-z]))")
        for words in sorted(set(map(words_of, names)), key=len, reverse=True)
        if len("".join(words)) > 1 and not "".join(words).isdecimal()
    ]
    begins = r"(?:(?<![^\W\d_])|(?-i:(?<=[a-z])(?=[A-Z])))"
    return re.compile(f"(?i){begins}(?:{'|'.join(spellings)})" if spellings else "(?!)")
