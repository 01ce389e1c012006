"""Rebuild `neural`. It takes about three hours on one CPU core, and uses a GPU where there is one.

Needs the `train` extra. Checkpoints and the backbone's tokens (23 GB) go into --work, and a
stopped run goes on from them. `--studies osie scene500 hevc` uses only studies with stated terms.
"""

import logging
from pathlib import Path

import numpy as np

from gazecast.models.neural.layout import Layout
from gazecast.models.neural.readout import POSITION_TERMS
from gazecast.models.registry import untrained
from gazecast.study.folder import load_study
from gazecast.training.provenance import having_seen

from network.distil import INPUT_PIXELS
from network.export import export_graph, export_readout
from network.hedge import calibrate_with_hedge
from network.stages import train_networks
from network.student import COARSE_CHANNELS
from network.tokens import STILL_PIXELS
from shipping import STILL_STUDIES, VIDEO_STUDIES, recipe_parser, write
from video_part import with_video_part

HELD_OUT = slice(10, None, 20)
"""The pictures of each training split that the networks never see, for an honest calibration."""
STUDIES = (*STILL_STUDIES, "cat2000", *VIDEO_STUDIES)
LAYOUT = Layout(INPUT_PIXELS, STILL_PIXELS, STILL_PIXELS, backbone_in_8_bits=True, head_share=0.85)
"""In video, rare runs of the backbone at full size beat frequent ones at half the area."""


def network_parser(description):
    parser = recipe_parser(description, STUDIES)
    parser.add_argument("--work", type=Path, default=Path("build/neural"), help="for checkpoints")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("network").setLevel(logging.INFO)
    return parser


def divide(options):
    """The training splits as pictures for the networks, pictures for the calibration, and clips."""
    taught, held_out, clips = [], [], []
    for name in options.studies:
        split = load_study(options.data / name).split("train")
        stills = [stimulus for stimulus in split if not stimulus.is_video]
        # Maps were blurred by their makers, so they cannot say how sharp a density should be.
        kept_back = [still for still in stills[HELD_OUT] if not still.map_path]
        held_out += kept_back
        taught += [still for still in stills if still not in kept_back]
        clips += [stimulus for stimulus in split if stimulus.is_video]
    return taught, held_out, clips


def small_model(student):
    """The model for stills, uncalibrated."""
    arrays = {
        **LAYOUT.arrays(),
        "graph": export_graph(student),
        "readout": export_readout(student),
        "prior": np.zeros(POSITION_TERMS, np.float32),
        "context": np.zeros(COARSE_CHANNELS, np.float32),
    }
    return untrained("neural").replace(arrays=arrays)


if __name__ == "__main__":
    options = network_parser(__doc__).parse_args()
    taught, held_out, clips = divide(options)
    _, student = train_networks(taught, options.work)
    small = having_seen(small_model(student), taught)
    small = calibrate_with_hedge(small, taught, held_out, options.work)
    write(with_video_part(small, clips), options)
