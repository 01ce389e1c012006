"""How faithful the classical models are: to the authors, and on search displays."""

import sys
from pathlib import Path

import harness

import numpy as np
from PIL import Image

import gazecast
from gazecast.vision.resample import resize

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from search_displays import KINDS, TARGETS, display, winner

PAGE = "papers.md"
NAMES = "itti aim torralba gbvs fes rare2012 rcs aws judd pqft icl".split()
HAREL = "itti variant=harel"
REFERENCE_MAPS = {HAREL: "itti", **{name: name for name in "gbvs fes torralba aim icl".split()}}


def load(label):
    name, *settings = label.split()
    return gazecast.load(name, **dict(setting.split("=") for setting in settings))


def against_reference_maps(data):
    rows = []
    for label, folder in REFERENCE_MAPS.items():
        model, correlations = load(label), []
        for path in sorted((data / "reference" / folder).glob("*.png")):
            theirs = np.asarray(Image.open(path))
            ours = model.predict(data / "toronto" / "stimuli" / f"{path.stem}.jpg").raw
            correlations.append(np.corrcoef(resize(ours, theirs.shape).flat, theirs.flat)[0, 1])
        rows.append([f"`{label}`", f"{np.mean(correlations):.3f}", f"{min(correlations):.3f}"])
    harness.publish(PAGE, "reference-maps", ["model", "mean correlation", "lowest"], rows)


def on_search_displays():
    def found(model, kind, target):
        if kind != "motion":
            return winner(model.predict(display(kind, target)).raw) == target
        *_, last = model.stream(display(kind, target, shift_px) for shift_px in range(-4, 5, 2))
        return winner(last.raw) == target

    kinds, rows = [*KINDS, "motion"], []
    for label in [NAMES[0], HAREL, *NAMES[1:3], "torralba variant=paper", *NAMES[3:]]:
        model = load(label)
        rows.append([f"`{label}`", *(sum(found(model, k, t) for t in TARGETS) for k in kinds)])
    harness.publish(PAGE, "pop-out", ["model", *kinds], rows)


if __name__ == "__main__":
    against_reference_maps(harness.data_folder())
    on_search_displays()
