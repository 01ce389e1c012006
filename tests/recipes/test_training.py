"""These need no pretrained weights: they train the teacher's head on made-up tokens."""

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("onnx")

from gazecast.models.calibration import Calibration  # noqa: E402
from gazecast.models.neural.graph import Graph  # noqa: E402
from gazecast.models.neural.readout import POSITION_TERMS, Readout  # noqa: E402
from gazecast.training import calibration  # noqa: E402
from gazecast.vision.resample import blur  # noqa: E402

from network import distil, hedge, loop, mobilenet  # noqa: E402
from network.collages import collage  # noqa: E402
from network.examples import Example, blurred_points  # noqa: E402
from network.export import export_graph, export_readout  # noqa: E402
from network.pages import drawn_page  # noqa: E402
from network.popout import popout_display  # noqa: E402
from network.stages import KINDS  # noqa: E402
from network.teacher import TOKEN_CHANNELS, Teacher, as_tensor, train_teacher  # noqa: E402
from network.views import WHOLE, random_warp  # noqa: E402
from scenes import peak, photo, square  # noqa: E402


def example_at(x, y):
    image = square(320 * x, 240 * y, side=8, ground=(0, 0, 0))
    return Example("made-up", "", image, blurred_points(np.array([[x, y]]), image.shape, 5))


def tokens_of(example, _view=0):
    """A 6 x 8 grid in which the fixated cell is marked."""
    x, y = peak(example.gaze)
    levels = np.zeros((6, 8, TOKEN_CHANNELS), np.int8)
    levels[int(6 * y), int(8 * x)] = 14
    return levels, WHOLE


def trained(checkpoint, tokens=tokens_of, steps=20):
    torch.manual_seed(0)
    teacher = Teacher(own_priors=0)
    examples = [example_at(x, y) for x, y in np.random.default_rng(0).random((20, 2))]
    plan = {"kinds": KINDS, "steps": steps, "rate": 0.01, "seed": 0}
    train_teacher(teacher, examples, tokens, checkpoint=checkpoint, **plan)
    return teacher


def test_the_exported_head_predicts_what_it_was_taught(tmp_path):
    teacher = trained(tmp_path / "a.pt")
    tokens = as_tensor(tokens_of(example_at(0.81, 0.25))[0]).float()
    readout = Readout(export_readout(teacher), np.zeros(POSITION_TERMS))
    logits = readout.log_density(Graph(export_graph(teacher))(tokens.numpy()))
    np.testing.assert_allclose(logits, teacher.logits(tokens, WHOLE)[0].detach(), atol=0.1)
    assert peak(logits) == pytest.approx((0.81, 0.25), abs=0.1)


def test_only_a_map_that_follows_the_shift_counts_as_steady():
    logits = 3 * torch.randn(1, 40, 50, generator=torch.Generator().manual_seed(0))
    shifts = np.array([[2 * 3 / 50, 2 * -2 / 40]])
    assert distil.unsteadiness(logits, logits.roll((2, -3), (1, 2)) + 1, shifts) < 1e-3
    assert distil.unsteadiness(logits, logits, shifts) > 0.3


@pytest.mark.parametrize("seed", range(10))
def test_a_drawn_page_is_repeatable_and_not_blank(seed):
    first, again = (drawn_page(seed, [photo()]).image for _ in range(2))
    np.testing.assert_array_equal(first, again)
    assert first.std(axis=(0, 1)).max() > 3


@pytest.mark.parametrize("seed", range(20))
def test_a_collage_is_repeatable_and_leaves_out_the_bars_of_its_photos(seed):
    image = np.random.default_rng(0).integers(0, 60, (180, 320, 3), np.uint8)
    image[:, :60] = image[:, -60:] = 255
    photos = [Example("made-up", "", image, blurred_points(np.array([[0.5, 0.5]]), image.shape, 5))]
    first, again = (collage(seed, photos).image for _ in range(2))
    np.testing.assert_array_equal(first, again)
    assert (first == 255).all(axis=2).mean() < 0.01


def test_the_correlation_of_the_loss_is_pearsons():
    logits, target = torch.rand(2, 1, 6, 8, generator=torch.Generator().manual_seed(0))
    expected = np.corrcoef(logits.exp().ravel(), target.ravel())[0, 1]
    assert distil.correlation(logits, target / target.sum()) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("share", [0, 0.3])
def test_the_hedge_is_what_a_scattered_lab_needs(share):
    rng, examples = np.random.default_rng(0), []
    for _ in range(8):
        raw = np.exp(15 * blur(rng.normal(size=(30, 40)).astype(np.float32), 3))
        density = Calibration().density(raw, raw.shape)
        gaze = (1 - share) * density + share * density**0.5 / (density**0.5).sum()
        examples.append(calibration.Example(raw, gaze, 1))
    assert hedge.share_needed(Calibration(), examples) == pytest.approx(share, abs=0.01)
    hedged = hedge.hedged(Calibration(), examples, share)
    assert np.abs(hedged.density(raw, raw.shape) - gaze).sum() < 0.05


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "STEPS_PER_CHECKPOINT", 2)
    calls = iter(range(15))
    with pytest.raises(StopIteration):
        trained(tmp_path / "a.pt", lambda *given: (next(calls), tokens_of(*given))[1], steps=4)
    assert torch.load(tmp_path / "a.pt")["done"] == 2
    resumed, whole = (trained(tmp_path / name, steps=4).state_dict() for name in ("a.pt", "b.pt"))
    torch.testing.assert_close(resumed, whole, rtol=0, atol=0)


@pytest.mark.parametrize("seed", range(6))
def test_pixels_target_and_position_terms_are_warped_alike(seed):
    example = example_at(0.4, 0.6)
    lesson = distil.Lesson(example.image, example.gaze)
    warp = random_warp(np.random.default_rng(seed), is_page=False)
    pixels, target, basis, _ = distil.view_of(lesson, warp, 0, (288, 384))
    rows, columns = np.nonzero(pixels[..., 0] > pixels[..., 1].astype(int) + 60)
    assert peak(target) == pytest.approx((columns.mean() / 384, rows.mean() / 288), abs=0.015)
    assert target.sum() == pytest.approx(1, abs=0.03)
    assert (basis[:2] * target).sum(axis=(1, 2)) == pytest.approx([-0.2, 0.2], abs=0.02)


@pytest.mark.parametrize("side", [7, 8])
def test_the_strided_convolutions_gradient_is_right(side):
    cells = torch.rand(1, 2, side, 6, dtype=torch.float64, requires_grad=True)
    weight, bias = torch.rand(2, 1, 5, 5).double(), torch.rand(2).double()
    assert torch.autograd.gradcheck(mobilenet.HalvingDepthwise.apply, (cells, weight, bias))


@pytest.mark.parametrize("seed", range(10))
def test_a_displays_gaze_centres_on_an_item(seed):
    shown = popout_display(seed)
    x, y = peak(blur(shown.gaze, 4))
    around = shown.image[
        round(384 * y) - 8 : round(384 * y) + 8, round(512 * x) - 8 : round(512 * x) + 8
    ]
    background = np.median(shown.image[[0, -1]], axis=(0, 1))
    assert np.abs(around - background).max() > 40
