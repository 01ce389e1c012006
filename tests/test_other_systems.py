"""What Windows and macOS do differently, as far as any system can show it."""

import io
import json
import os
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast.file_names import below_common_folder, folded, portable
from gazecast.files import file_state
from gazecast.media.documents import stem_of
from gazecast.media.images import save_picture
from gazecast.media.sources import open_pipe
from gazecast.media.video_writer import write_video

from scenes import photo, write_clip, write_study

COMPOSED, DECOMPOSED = (unicodedata.normalize(form, "café") for form in ("NFC", "NFD"))
PICTURE = photo(width=64, height=48)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def zero_in_status(monkeypatch):
    """Makes one field of every file's status 0."""

    def patch(field):
        class Status:
            def __init__(self, path, **options):
                self.real = os.stat(path, **options)  # noqa: PTH116

            def __getattr__(self, name):
                return 0 if name == field else getattr(self.real, name)

        monkeypatch.setattr(Path, "stat", lambda path, **options: Status(path, **options))

    return patch


def predict(*inputs, out="out"):
    return gazecast.predict(inputs, model="center", out=out)


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        (r"C:\lab\a\p1 c:\LAB\b\p1", "a/p1 b/p1"),
        (r"C:\lab\p1 D:\lab\p1 \\host\share\p1", "C:/lab/p1 D:/lab/p1 //host/share/p1"),
        (r"C:\lab\p1", "p1"),
        ("p1 p2", "p1 p2"),
    ],
)
def test_recordings_on_several_drives_keep_their_names_apart(paths, labels):
    found = below_common_folder(list(map(PureWindowsPath, paths.split())))
    assert list(found.values()) == labels.split()


@given(st.lists(st.sampled_from([*'a. :?*"<|\\/\n1', "con", "NUL", "com", "é"]), min_size=1))
def test_a_portable_name_is_one_that_windows_allows(parts):
    name = portable("".join(parts))
    assert name == portable(name) == PureWindowsPath(name).name.rstrip(". ")
    assert name.split(".")[0].rstrip().upper() not in ("CON", "NUL", "COM1")
    assert not {*name} & {*':?*"<|\n'}


def test_an_address_gives_no_name_of_a_device():
    assert stem_of("https://con.example.com/a?b") == "con_.example.com_a_b"


def test_outputs_differ_by_more_than_case_and_composition():
    inputs = [Path("a", f"{COMPOSED}.png"), Path("b", f"{DECOMPOSED.upper()}.png")]
    for path in inputs:
        save_picture(PICTURE, path)
    assert len(set(map(folded, predict(*inputs).written))) == 2


def test_a_copy_that_respells_names_leaves_outputs_known_and_maps_found():
    save_picture(PICTURE, Path(f"{COMPOSED}.png"))
    (output,) = predict(f"{COMPOSED}.png").written
    for path in (output, Path(f"{COMPOSED}.png")):
        path.rename(str(path).replace(COMPOSED, DECOMPOSED))
    assert not predict(f"{DECOMPOSED}.png").failed
    Path("maps").mkdir()
    np.save(f"maps/{COMPOSED}.npy", np.eye(4))
    assert gazecast.load("maps").predict(f"{DECOMPOSED}.png").raw.shape == (4, 4)


def test_an_edit_shows_on_a_drive_that_keeps_no_change_time(zero_in_status):
    zero_in_status("st_ctime_ns")
    (path := Path("map.npy")).write_bytes(b"one")
    os.utime(path, (0, 0))
    before = file_state(path)
    path.write_bytes(b"two")
    assert file_state(path) != before


def test_a_drive_that_numbers_no_file_still_tells_inputs_from_outputs(zero_in_status):
    zero_in_status("st_ino")
    save_picture(PICTURE, Path("a.png"))
    assert predict("a.png").written == predict("a.png").skipped == [Path("out/a_overlay.png")]
    assert "is an input" in predict("a.png", out="./a.png").failures[0]


def test_patterns_are_expanded_where_no_shell_has_and_brackets_are_names(cli):
    for name in ("b1", "a[1]", "a1"):
        save_picture(PICTURE, Path(f"{name}.png"))

    def found(pattern):
        batch = json.loads(cli("predict", pattern, "-m", "center", "--json").out)
        return sorted(Path(path).stem for path in batch["written"] + batch["skipped"])

    assert found("?1.png") == ["a1_overlay", "b1_overlay"]
    assert found("a[1].png") == found("a[1]*") == ["a[1]_overlay"]
    assert "*.jpg" in cli("predict", "*.jpg", "-m", "center").err


def test_a_pipe_that_claims_to_seek_is_not_believed():
    class WindowsPipe(io.FileIO):
        def seekable(self):
            return True

        def seek(self, *_place):
            seeks.append(_place)
            return 0

        def tell(self):
            return 0

    def send():
        with WindowsPipe(writing, "w") as sink, write_video(sink, fps=25) as write:
            for index in range(5):
                write(PICTURE, index / 25)

    seeks, (reading, writing) = [], os.pipe()
    with ThreadPoolExecutor(1) as pool, WindowsPipe(reading) as source:
        sent = pool.submit(send)
        assert len(list(open_pipe(source))) == 5
        sent.result()
    assert not seeks


def test_every_library_takes_a_path_outside_the_code_page():
    folder = Path("é 視線 #1 100%")
    write_study(folder / "lab", stills=2, observers=2)
    clip = write_clip(folder / "視.mp4", [PICTURE] * 2)
    gazecast.load("center").save(model := folder / "視.gazecast")
    batch = gazecast.predict([clip, folder / "lab"], model=model, formats="map,array", out=folder)
    assert len(batch.written) == 6
    scores = gazecast.evaluate(folder / "lab", model, metrics="nss", out=folder / "scores")
    assert not any(b"\r\n" in path.read_bytes() for path in scores.written)
