"""Every declared table format, and the public sets' MATLAB files, on made-up files."""

import numpy as np
import pytest
from scipy.io import savemat

from gazecast.study.importers import formats
from gazecast.study.importers.headers import recognise
from gazecast.study.table_files import layouts

from exports import EXPORTS, FIXATIONS


def test_each_declared_format_has_an_export():
    covered = [getattr(formats, export.format) for export in EXPORTS.values()]
    assert [one.name for one in formats.TABLE_FORMATS if one not in covered] == []


@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_the_same_viewing_comes_out_of_every_export(lab, export):
    lab.still()
    (file := lab.path(export.name)).write_text(export.text, "utf-8")
    headers = (recognise(layout.header, {}) for layout in layouts(file))
    assert next(filter(None, headers)).format == getattr(formats, export.format)
    result = lab.load(file, **export.options)
    found, expected = np.array(result.rows()), np.array(FIXATIONS)
    assert found[:, :2] == pytest.approx(expected[:, :2], abs=0.02)
    was_detected = any("found in the samples" in note for note in result.summary.notes)
    # A jump between two samples, 20 ms apart, takes one from the fixation on either side.
    assert found[:, 2:] == pytest.approx(expected[:, 2:], abs=40 if was_detected else 0.01)


def test_torontos_pictures_of_fixated_pixels(lab):
    marks = np.zeros((2, 48, 64))
    marks[0, 20, 10] = marks[1, 30, 40] = 1
    cells = np.empty((1, 2), object)
    for at in range(2):
        lab.still(f"{at + 1}.jpg", (64, 48))
        cells[0, at] = marks[at]
    savemat(file := lab.path("origfixdata.mat"), {"white": cells})
    rows = lab.load(file).rows("stimulus", "x", "y")
    assert rows == [("1.jpg", 10.5, 20.5), ("2.jpg", 40.5, 30.5)]


def test_osie_counts_pixels_from_one(lab):
    lab.still("1001.jpg", folder="data/stimuli")
    subjects = [{"fix_x": [x, 800], "fix_y": [1, 600], "fix_duration": [90, 250]} for x in (1, 2)]
    entries = [{"img": "1001.jpg", "subjects": subjects}]
    savemat(file := lab.path("data/eye/fixations.mat"), {"fixations": entries})
    assert lab.load(file).rows("observer", "x", "y", "duration_ms")[1:3] == [
        ("p01", 799.5, 599.5, 250),
        ("p02", 1.5, 0.5, 90),
    ]
