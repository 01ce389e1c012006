"""Every call that takes a model takes a function, a folder of maps or recorded gaze too."""

import pickle
from dataclasses import dataclass

import numpy as np
import pytest

import gazecast
from gazecast import GazecastError
from gazecast.media.medium import Still

from scenes import peak, square, write_study


def redness(image):
    return np.maximum(image[..., 0].astype(np.float32) - image[..., 1] - 50, 0)


@dataclass(frozen=True, kw_only=True)
class TintSettings(gazecast.ModelSettings):
    power: float = 1.0


class Tint(gazecast.Model):
    settings_type = TintSettings

    def raw_map(self, image):
        return redness(image) ** self.settings.power


class Wrapper(gazecast.Model):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def raw_map(self, image):
        return self.function(image)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("providers") / "lab", stills=10, clips=1)


@pytest.fixture(scope="module")
def providers(lab):
    maps = lab.parent / "maps"
    gazecast.predict(lab / "stimuli", model=redness, out=maps, formats="array")
    return {"model": Tint(), "function": redness, "folder": maps, "study": lab}


KINDS = pytest.mark.parametrize("kind", ["model", "function", "folder", "study"])


@KINDS
@pytest.mark.parametrize("name", ["3.png", "10.mp4"])
def test_every_analysis_takes_every_provider(lab, providers, kind, name):
    model, path = providers[kind], lab / "stimuli" / name
    gaze = next(s for s in gazecast.load_study(lab).stimuli if s.name == name).fixations
    x, y = gaze.x.mean(), gaze.y.mean()
    box = {"square": (x - 45, y - 30, 90, 60)}
    assert gazecast.regions(path, box, model=model)["square"].share > 0.9
    left, _, width, _ = gazecast.crop(path, size=(120, 240), model=model).window
    assert left < x < left + width
    drawn = gazecast.scanpath(path, model=model, fixations=2).scanpaths[0]
    assert np.hypot(drawn.x - x, drawn.y - y).min() < 45


@KINDS
def test_a_density_is_positive_and_sums_to_one(lab, providers, kind):
    provider = gazecast.load(providers[kind])
    still = provider.predict(lab / "stimuli/0.png")
    frames = list(provider.stream(lab / "stimuli/10.mp4"))
    assert (still.time_s, len(frames)) == (None, 40)
    for prediction in (still, frames[0], frames[-1]):
        assert prediction.grid.dtype == np.float32
        assert prediction.grid.min() > 0
        assert prediction.density().sum() == pytest.approx(1, abs=1e-4)
    assert peak(frames[-1].grid)[0] > peak(frames[0].grid)[0] + 0.05


@pytest.mark.parametrize("model", [Tint(), Wrapper(redness), redness])
def test_a_users_own_model_is_calibrated(lab, model):
    result = gazecast.fit(lab, model=model)
    assert result.verdicts[0].gain_bits.mean > 0.1
    assert result.trained_on[0].fingerprint in result.model.trained_on


def test_the_file_of_a_users_model_loads_where_its_class_is_defined(lab, tmp_path):
    fitted = gazecast.fit(lab, model=Tint(TintSettings(power=2)), out=tmp_path / "t.gazecast").model
    loaded = gazecast.load(tmp_path / "t.gazecast")
    assert (type(loaded), loaded.settings.power) == (Tint, 2)
    assert np.array_equal(loaded.predict(square(90, 90)).grid, fitted.predict(square(90, 90)).grid)


def test_a_file_never_imports_the_class_that_it_names(tmp_path):
    elsewhere = type("Elsewhere", (Tint,), {})
    elsewhere().save(tmp_path / "t.gazecast")
    elsewhere.__name__ = "Gone"
    with pytest.raises(GazecastError, match="after defining the class"):
        gazecast.load(tmp_path / "t.gazecast")


@pytest.mark.parametrize("model", [Wrapper(redness), redness])
def test_what_no_file_can_hold_is_refused_before_the_work(lab, tmp_path, model, monkeypatch):
    monkeypatch.setattr(type(gazecast.load(model)), "read", None)
    with pytest.raises(GazecastError, match="no model file can hold"):
        gazecast.fit(lab, model=model, out=tmp_path / "m.gazecast")


def test_recorded_gaze_is_not_fitted(lab):
    with pytest.raises(GazecastError, match="recorded gaze"):
        gazecast.fit(lab, model=lab)


def test_one_users_function_is_never_up_to_date_for_another(lab, tmp_path):
    for sign in (1, -1):
        function = lambda image, sign=sign: sign * redness(image)  # noqa: E731
        batch = gazecast.predict(lab / "stimuli/0.png", model=function, out=tmp_path)
        assert (len(batch.written), batch.skipped) == (1, [])


def test_changing_a_loaded_model_leaves_later_loads_alone():
    model = gazecast.load("neural")
    before = model.predict(square(90, 90)).grid
    model.name, model.still = "mine", model.video
    with pytest.raises(ValueError, match="read-only"):
        model.arrays["readout"][:] = 0
    with pytest.raises(TypeError):
        model.arrays["readout"] = np.zeros(3)
    again = gazecast.load("neural")
    assert again.name == "neural"
    assert np.array_equal(again.predict(square(90, 90)).grid, before)


def test_a_model_in_use_can_be_sent_to_a_worker():
    for model in (gazecast.load("neural").named("mine"), Wrapper(redness)):
        expected = model.predict(square(90, 90)).grid
        sent = pickle.loads(pickle.dumps(model))
        assert sent.name == model.name
        assert np.array_equal(sent.predict(square(90, 90)).grid, expected)


def test_features_have_the_screens_of_predictions():
    page = Still(np.concatenate([square(90, 90)] * 5))
    model = gazecast.load("regression")
    (_, maps), (_, features) = next(model.read(page)), next(model.read_features(page))
    assert [screen.span for screen in features] == [screen.span for screen in maps]
    assert {screen.raw.shape for screen in features} == {(4, 15, 20)}
