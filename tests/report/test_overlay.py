import av
import numpy as np
import pytest
from av.video.reformatter import ColorRange

from gazecast.media.native import BT601_MATRIX, BT709_MATRIX, UNSTATED_MATRIX, planes
from gazecast.report.overlay import fog, heat
from gazecast.vision.resample import centre_gaussian


@pytest.mark.parametrize("coat", [heat, fog])
@pytest.mark.parametrize("matrix", [BT601_MATRIX, BT709_MATRIX, UNSTATED_MATRIX])
@pytest.mark.parametrize("value_range", [ColorRange.MPEG, ColorRange.JPEG])
def test_a_native_frame_is_painted_like_its_picture(coat, matrix, value_range):
    frame = av.VideoFrame(640, 480, "yuv420p")
    frame.colorspace, frame.color_range = matrix, value_range
    for plane, level in zip(planes(frame), (140, 110, 150), strict=True):
        plane[:] = level
    paint = coat(centre_gaussian((60, 80), 0.15, 0.15), (480, 640))
    picture = frame.to_ndarray(format="gbrp")
    painted = paint.over_native(frame).to_ndarray(format="gbrp")
    difference = np.abs(painted.astype(int) - paint.over(picture))
    assert difference.mean() < 1.5 and difference.max() < 10
    assert np.array_equal(frame.to_ndarray(format="gbrp"), picture)
