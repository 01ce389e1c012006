import shutil
from dataclasses import replace

import cv2
import numpy as np
import PIL.Image
import pytest

import gazecast
from gazecast import GazecastError
from gazecast.evaluation import score
from gazecast.media.images import save_picture


def mean_nss(model, stimuli):
    return score({"maps": model}, stimuli, metrics="nss", baselines=False).mean("maps", "nss")


def grey(density):
    return np.rint(255 * density / density.max()).astype(np.uint8)


WRITERS = {
    "0.npy": np.save,
    "0.png.npy": lambda path, density: np.save(path, density[None, None]),
    "0.npz": lambda path, density: np.savez(path, saliency=density),
    "0_map.png": lambda path, density: save_picture(grey(density), path),
    "0.JPG": lambda path, density: save_picture(np.dstack([grey(density)] * 3), path),
    "0.png": lambda path, density: cv2.imwrite(str(path), grey(density).astype(np.uint16) + 9000),
    "0.tif": lambda path, density: PIL.Image.fromarray(density).save(path),
    "squares/0.npy": lambda path, density: np.save(path, np.log(density)),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_map_scores_as_its_model_in_any_usual_form(stills, tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    WRITERS[name](tmp_path / name, gazecast.load("gamma").predict(stills[0].path).density())
    assert mean_nss(tmp_path, stills[:1]) == pytest.approx(mean_nss("gamma", stills[:1]), rel=5e-3)


@pytest.mark.parametrize("form", ["array", "map"])
def test_what_predict_writes_scores_as_the_model(stills, clips, tmp_path, form):
    paths = [stills[0].path, clips[0].path]
    gazecast.predict(paths, model="gamma", out=tmp_path, formats=[form, "overlay"])
    for stimuli in (stills[:1], clips[:1]):
        assert mean_nss(tmp_path, stimuli) == pytest.approx(mean_nss("gamma", stimuli), rel=0.02)


def test_a_clips_maps_may_be_a_folder_of_frames_but_must_cover_it(clips, tmp_path):
    for index, prediction in enumerate(gazecast.load("gamma").stream(clips[0].path)):
        save_picture(grey(prediction.grid), tmp_path / "8" / f"{index + 1}.png")
    assert mean_nss(tmp_path, clips[:1]) == pytest.approx(mean_nss("gamma", clips[:1]), rel=5e-3)
    for index in range(21, 41):
        (tmp_path / "8" / f"{index}.png").unlink()
    with pytest.raises(GazecastError, match=r"maps last 0\.8 s, but the clip 1\.6 s"):
        mean_nss(tmp_path, clips[:1])


def test_a_study_folder_stands_for_its_recorded_gaze(study, stills, clips):
    for stimuli in (stills[:2], clips[:1]):
        scores = score(study.path, stimuli, metrics="cc", include_seen=True)
        assert scores.mean("squares", "cc") > 0.85


def test_gaze_is_not_scored_on_itself_but_on_other_observers(study, stills, clips, tmp_path):
    copy = shutil.copytree(study.path, tmp_path / "copy")
    for stimuli in (stills, clips):
        with pytest.raises(GazecastError, match="copy holds the very gaze of"):
            score(copy, stimuli)
    header, *rows = (copy / "fixations.csv").read_text().splitlines()
    (copy / "fixations.csv").write_text("\n".join([header, *(r for r in rows if ",p0," in r)]))
    others = [replace(s, fixations=s.fixations[s.fixations.observer > 0]) for s in stills]
    assert len(score(copy, others, metrics="cc").panel().stimuli) == len(stills)
    with pytest.raises(GazecastError, match="very gaze"):
        score(copy, stills)


def test_a_log_density_is_known_after_it_was_reduced(stills, tmp_path):
    for name in ("logs", "plain"):
        (tmp_path / name).mkdir()
    for stimulus in stills:
        logs = np.log(gazecast.load("gamma").predict(stimulus.path).density())[4::8, 4::8]
        np.save(tmp_path / "logs" / stimulus.path.stem, logs)
        np.save(tmp_path / "plain" / stimulus.path.stem, np.exp(logs))
    assert mean_nss(tmp_path / "logs", stills) == pytest.approx(
        mean_nss(tmp_path / "plain", stills)
    )


def test_missing_and_bad_maps_are_named_and_left_out_for_all(stills, tmp_path):
    for index in range(3):
        np.save(tmp_path / f"{index}.npy", np.eye(8))
    np.save(tmp_path / "3.npy", np.full((4, 4), np.nan))
    np.save(tmp_path / "4.npy", np.array([{}]), allow_pickle=True)
    (tmp_path / "5.npz").write_bytes(b"PK\x03\x04 cut off")
    save_picture(np.full((8, 8, 3), (200, 0, 0), np.uint8), tmp_path / "6.png")
    scores = score({"maps": tmp_path, "center": "center"}, stills, metrics="nss")
    assert {row.stimulus for row in scores.rows} == {"0.png", "1.png", "2.png"}
    assert "maps has no map for 1 picture (7.png)" in scores.notes[0]
    causes = ["3.npy holds NaN", "4.npy: not a readable", "5.npz: not a readable", "is in colour"]
    assert all(cause in said for cause, said in zip(causes, scores.failures, strict=True))


def test_a_map_that_fits_two_stimuli_or_none_is_refused(stills, tmp_path):
    with pytest.raises(GazecastError, match=r"no map named after a stimulus, such as 0\.png"):
        score(tmp_path, stills)
    np.save(tmp_path / "0.npy", np.eye(8))
    with pytest.raises(GazecastError, match=r"squares/0\.png or other/0\.png"):
        score(
            tmp_path,
            [stills[0], replace(stills[0], study="other", path=tmp_path / "other/stimuli/0.png")],
        )
