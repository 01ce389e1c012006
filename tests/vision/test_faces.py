import cv2
import numpy as np
import pytest
from skimage import data, feature

from gazecast.vision.faces import face_mask

from scenes import photo

PORTRAIT = photo(width=240, height=240)[:120, 30:190]
CROWD = np.vstack([np.hstack([PORTRAIT, PORTRAIT[:, ::-1]])] * 2)


@pytest.mark.parametrize("image", [photo(), photo("coffee"), photo("chelsea"), CROWD])
def test_the_boxes_are_those_of_scikit_image(image):
    cascade = feature.Cascade(data.lbp_frontal_face_cascade_filename())
    grey = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    expected = np.zeros(grey.shape)
    for box in cascade.detect_multi_scale(grey, 1.15, 1.5, (24, 24), (240, 240), 2):
        expected[box["r"] :, box["c"] :][: box["height"], : box["width"]] = 1
    assert np.array_equal(face_mask(image), expected)


def test_each_face_of_several_is_found():
    assert cv2.connectedComponents(face_mask(CROWD).astype(np.uint8))[0] - 1 >= 4
