"""Rebuild the file of `judd`: a linear SVM on MIT1003, as in the paper, then the calibration."""

import cv2
import numpy as np
from sklearn.svm import LinearSVC

from gazecast.models.baselines.judd import WORKING_SHAPE
from gazecast.models.registry import untrained
from gazecast.study.folder import load_study
from gazecast.training.provenance import having_seen

from shipping import calibrate_and_write, recipe_parser

SAMPLES_A_CLASS = 10
POSITIVES_ABOVE, NEGATIVES_BELOW = 0.95, 0.7
"""Quantiles of the human map, from the authors' script."""
BORDER_PX = 10


def samples(model, stimulus, random):
    """Feature vectors of some well-fixated pixels, then of as many that were not."""
    inside = np.s_[..., BORDER_PX:-BORDER_PX, BORDER_PX:-BORDER_PX]
    human = cv2.GaussianBlur(
        stimulus.counts(stimulus.fixations, WORKING_SHAPE),
        (0, 0),
        sigmaX=stimulus.sigma_px * WORKING_SHAPE[1] / stimulus.width,
        sigmaY=stimulus.sigma_px * WORKING_SHAPE[0] / stimulus.height,
    )
    high, low = np.quantile(human, [POSITIVES_ABOVE, NEGATIVES_BELOW])
    features = model.feature_maps(model.reduce(stimulus.medium().picture.rgb))[inside]
    return [
        random.choice(features[:, chosen].T, SAMPLES_A_CLASS)
        for chosen in (human[inside] >= high, human[inside] <= low)
    ]


def feature_weights(model, stimuli):
    random = np.random.default_rng(0)
    drawn = np.array([samples(model, stimulus, random) for stimulus in stimuli], np.float64)
    labels = np.broadcast_to([[1], [-1]], drawn.shape[:3]).ravel()
    vectors = drawn.reshape(len(labels), -1)
    spread = np.maximum(vectors.std(axis=0), 1e-6)
    svm = LinearSVC(C=1, fit_intercept=False, dual=False)
    svm.fit((vectors - vectors.mean(axis=0)) / spread, labels)
    return (svm.coef_[0] / spread).astype(np.float32)


if __name__ == "__main__":
    parser = recipe_parser(__doc__)
    parser.add_argument("--weights-study", default="mit1003", help="the study that the SVM sees")
    options = parser.parse_args()
    model = untrained("judd")
    stimuli = load_study(options.data / options.weights_study).split("train")
    model = model.replace(arrays={"weights": feature_weights(model, stimuli)})
    calibrate_and_write(having_seen(model, stimuli), options)
