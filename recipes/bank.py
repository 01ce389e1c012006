"""Rebuild `bank`: exemplars from the clips' training split, calibrated on clips and stills."""

from gazecast.models.registry import untrained
from gazecast.training.bank import fit_bank
from gazecast.training.calibration import calibrate

from shipping import CALIBRATION_STILLS_A_STUDY, recipe_parser, training_stimuli, write

# Chosen on the clips. Their defaults are the paper's, which is what older files mean.
SETTINGS = {"even_groups": True, "weight_power": 1.25}
# The clips are few and short, so every frame is used. A user's fit samples at the paper's rate.
EVERY_FRAME_PER_S = 60

if __name__ == "__main__":
    options = recipe_parser(__doc__).parse_args()
    clips = [stimulus for stimulus in training_stimuli(options) if stimulus.is_video]
    stills = [s for s in training_stimuli(options, CALIBRATION_STILLS_A_STUDY) if not s.is_video]
    empty = untrained("bank", **SETTINGS)
    bank = fit_bank(empty.with_settings(moments_per_s=EVERY_FRAME_PER_S), clips, cautious=False)
    write(calibrate(bank.replace(settings=empty.settings), stills), options)
