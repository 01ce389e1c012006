import numpy as np
import pytest

import gazecast
from gazecast.media.images import load_picture, save_picture
from gazecast.media.sources import open_clip
from gazecast.report.overlay import fog_overlay
from gazecast.vision.resample import centre_gaussian

from scenes import square, write_clip

WHITE = np.full((200, 200, 3), 255, np.uint8)


def test_the_clear_part_holds_half_of_the_attention():
    density = centre_gaussian((200, 200), 0.1, 0.1)
    light = fog_overlay(WHITE, density)[:, :, 0]
    assert density[light == 255].sum() / density.sum() == pytest.approx(0.5, abs=0.01)
    assert light[0, 0] == 15


@pytest.mark.parametrize("level", [0, 0.3])
def test_an_even_map_hides_nothing(level):
    assert (fog_overlay(WHITE, np.full((8, 8), level, np.float32)) == 255).all()


def test_predict_writes_fog_for_pictures_and_clips(tmp_path):
    image = square(230, 70)
    save_picture(image, tmp_path / "in/a.png")
    write_clip(tmp_path / "in/b.mp4", [image] * 4)
    gazecast.predict(tmp_path / "in", model="gamma", formats="fog", out=tmp_path)
    frame = next(iter(open_clip(tmp_path / "b_fog.mp4"))).rgb()
    for fogged in (load_picture(tmp_path / "a_fog.png").rgb, frame):
        assert np.allclose(fogged[70, 230], image[70, 230], atol=12)
        assert fogged[-1, 0].max() < image[-1, 0].max() / 2
