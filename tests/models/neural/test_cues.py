from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast.models.neural.cues import TERMS, Cues, Memory
from gazecast.models.neural.motion import MotionMeter, Movement
from gazecast.models.neural.second_opinion import SecondOpinion

from scenes import photo
from video_part import DESIGN

SHAPE = 24, 32
GRAIN = np.random.default_rng(0).integers(0, 256, (96, 128), np.uint8)


def moving(velocity, grey=GRAIN):
    field = np.broadcast_to(np.float32(velocity), (*SHAPE, 2)).copy()
    return Movement(field, np.zeros(SHAPE, np.float32), 0.1, grey)


def cues_of(movement, seen=None, memory=None, design=DESIGN):
    seen = np.ones(SHAPE, np.float32) if seen is None else seen
    return Cues(design, memory or Memory(), seen, movement)


def spot(row, column):
    rows, columns = np.indices(SHAPE, np.float32)
    return 5 * np.exp(-((rows - row) ** 2 + (columns - column) ** 2) / 4)


def peak(values):
    return np.unravel_index(values.argmax(), values.shape)


def test_a_known_pan_is_measured_and_carries_a_map():
    scene, meter = photo("coffee", 480, 360), MotionMeter((36, 48))
    meter.measure(scene[20:308, 40:424], 0.1)
    movement = meter.measure(scene[28:316, 24:408], 0.1)
    # 16 pixels right and 8 up, at 8 pixels a cell, in a tenth of a second.
    assert movement.pan == pytest.approx([20, -10], abs=0.3)
    assert np.median(movement.surprise) < 1
    earlier = np.zeros((36, 48), np.float32)
    earlier[18, 24] = 1
    assert peak(movement.carried(earlier)) == (17, 26)


def test_texture_is_the_slope_of_a_ramp():
    ramp = np.tile(np.arange(0, 256, 2, dtype=np.uint8), (96, 1))
    np.testing.assert_allclose(moving([0, 0], ramp).texture()[:, 1:-1], 2)


@given(st.lists(st.floats(0.01, 0.5), min_size=1, max_size=8))
def test_memory_does_not_depend_on_how_time_is_cut_up(steps_s):
    memory = Memory()
    memory.add("step", np.zeros(1), 100, 0.6)
    for step_s in steps_s:
        mean = memory.add("step", np.ones(1), step_s, 0.6)
    assert mean == pytest.approx(1 - np.exp(-sum(steps_s) / 0.6))


def test_what_the_camera_follows_counts_as_moving():
    movement = moving([8, 0])
    movement.velocity[10:15, 6:11] = 0
    assert peak(TERMS["speed near"](cues_of(movement))) == (12, 8)
    on_screen = cues_of(movement, design=replace(DESIGN, discounts_the_camera=False))
    assert peak(-TERMS["speed near"](on_screen)) == (12, 8)


def test_flow_on_a_blank_wall_does_not_count():
    movement = moving([0, 0], np.full_like(GRAIN, 90))
    movement.velocity[10:15, 6:11] = 8
    assert not cues_of(movement).speed.any()


def test_the_side_that_slides_in_is_ahead_and_incoming():
    cues = cues_of(moving([-4, 0]))
    for name in ("ahead of a pan", "incoming"):
        term = TERMS[name](cues)
        assert (term[:, -8:] > 0).all() and (term[:, :8] < 0).all()
    assert cues.busy == 0


def test_below_salience_peaks_under_the_salient_place():
    row, column = peak(TERMS["below salience"](cues_of(moving([0, 0]), spot(10, 20))))
    assert 10 < row <= 14 and column == 20


def test_a_flash_counts_for_less_than_what_stays():
    memory = Memory()
    for seen in [spot(6, 6)] * 5 + [spot(6, 6) + 3 * spot(18, 24)]:
        salience = cues_of(moving([0, 0]), seen, memory).salience
    assert peak(salience) == (6, 6)


def test_the_heads_correction_rides_the_flow_and_lets_new_things_through():
    asked = []
    heads = SecondOpinion(lambda image: asked.append(image) or spot(12, 8), 1.0, 1.0, DESIGN)
    flat, rightwards = np.zeros(SHAPE, np.float32), moving([10, 0])
    np.testing.assert_allclose(np.ptp(heads(flat, "first", 0, rightwards)), 5, atol=0.05)
    assert peak(heads(flat, "second", 0.1, rightwards)) == (12, 9)
    assert peak(heads(2 * spot(4, 28), "third", 0.2, rightwards)) == (4, 28)
    assert peak(heads(flat, "fourth", 1.0, rightwards)) == (12, 8)
    assert asked == ["first", "fourth"]
