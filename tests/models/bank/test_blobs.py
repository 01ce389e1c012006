import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import multivariate_normal

from gazecast.models.bank.blobs import Blobs, find_blobs, render, territories
from gazecast.models.bank.equations import decayed_maps

GRID = (15, 20)
CELLS = np.dstack(np.meshgrid(np.arange(20) + 0.5, np.arange(15) + 0.5))


def bell(x, y, covariance=1.0):
    return multivariate_normal([x, y], covariance).pdf(CELLS).astype(np.float32)


def blobs_of(*channels):
    return find_blobs(np.stack(channels), bandwidth_cells=1.3, least_mass=0.05, variance_share=1.0)


def test_each_mode_becomes_a_blob_with_its_share_of_the_channel():
    blobs = blobs_of(3 * bell(4.2, 5) + bell(15, 9.7), np.zeros(GRID, np.float32), bell(10, 3))
    assert blobs.channel.tolist() == [0, 0, 2]
    np.testing.assert_allclose(blobs.centre, [[4.2, 5], [15, 9.7], [10, 3]], atol=0.1)
    np.testing.assert_allclose(blobs.mass, [0.75, 0.25, 1], atol=0.04)
    np.testing.assert_allclose(blobs.cluster.sum(axis=(1, 2)), blobs.mass, rtol=1e-5)


def test_a_blob_leans_as_its_cluster_does():
    (xx, xy, yy), *others = blobs_of(bell(10, 7.5, [[3, -1.2], [-1.2, 1.5]])).covariance
    assert not others
    assert xx > 1.5 * yy
    assert xy / np.sqrt(xx * yy) == pytest.approx(-1.2 / np.sqrt(4.5), abs=0.08)


def test_slight_modes_and_flat_maps_give_no_blob():
    assert len(blobs_of(50 * bell(4, 5) + 2.5 * bell(15, 10)).mass) == 1
    assert len(blobs_of(np.ones(GRID, np.float32)).mass) == 0


@given(st.integers(0, 10_000))
def test_blobs_of_any_map_are_on_the_grid_and_hold_at_most_its_mass(seed):
    blobs = blobs_of(np.random.default_rng(seed).random(GRID, np.float32) ** 30)
    assert ((blobs.centre > 0) & (blobs.centre < [20, 15])).all()
    assert 0.5 < blobs.mass.sum() <= 1 + 1e-5
    assert np.isfinite(render(blobs, GRID)).all()


def test_a_blob_is_rendered_as_a_normal_density_times_its_mass():
    blobs = Blobs(
        np.int32([0]), np.float32([[7, 6]]), np.float32([[2, 1, 3]]), np.float32([0.4]), None
    )
    expected = 0.4 * bell(7, 6, [[2, 1], [1, 3]])
    np.testing.assert_allclose(render(blobs, GRID)[0], expected, atol=1e-7)


def test_signatures_follow_equation_1():
    blobs = blobs_of(bell(4, 5) + bell(12, 5), bell(7, 9))
    bells = render(blobs, GRID)
    found = decayed_maps(blobs, bells, channels=2, sigma_cells=3)
    for reference, signature in zip(blobs.centre, found, strict=True):
        expected = np.zeros((2, *GRID))
        for channel, centre, values in zip(blobs.channel, blobs.centre, bells, strict=True):
            expected[channel] += np.exp(-((centre - reference) ** 2).sum() / 18) * values
        np.testing.assert_allclose(signature, expected / np.linalg.norm(expected), atol=1e-6)


def test_territories_share_out_every_cell_and_meet_between_their_blobs():
    left, right = territories(render(blobs_of(bell(6, 7.5) + bell(14, 7.5)), GRID))
    np.testing.assert_allclose(left + right, 1, rtol=1e-5)
    assert left[7, 5:10].min() > 0.9 and right[7, 10:15].min() > 0.9
