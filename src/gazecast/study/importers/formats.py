"""The table formats, as declarations.

Columns are named by regular expressions over `tables.column_key`, so case, spaces and punctuation
do not matter. Spaces separate the alternatives for a role, best first. A time column's name may
end in its unit.

Roles:
    stimulus, observer, trial, eye   split the rows into viewings
    x, y, time, valid                a sample; x2 and y2 are its other eye
    fix_x, fix_y, onset, end, duration, fix_valid
                                     a fixation, which may be repeated on each of its samples
    fixation                         an id that the rows of one fixation share
    event                            a label such as Fixation or Blink
    kind                             tells gaze rows from others, by `gaze_rows`
    confidence                       from 0 to 1
    screen_width, screen_height, left, top, width, height
                                     the screen, and the stimulus's place on it
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from gazecast.study.importers.options import Origin, TimeUnit, Units
from gazecast.study.importers.recording import LOST, RelativeTo


@dataclass(frozen=True)
class TableFormat:
    """How one kind of export names its columns, and what its numbers mean."""

    name: str
    columns: dict[str, str]
    """Each `x` role implies its `y` role, with {} standing for the axis."""
    needs: tuple[str, ...] = ()
    """Roles that identify the format, besides a position."""
    frame: RelativeTo = "screen"
    units: Units = "px"
    origin: Origin = "top-left"
    time_units: dict[str, TimeUnit] = field(default_factory=dict)
    """For time roles whose names carry no unit."""
    start: Literal["zero", "stimulus rows"] | None = None
    """When a stimulus appears: at time zero, or at the first row that names it."""
    gaze_rows: str = ""
    message_position: int | None = None
    """The cell in which other rows announce a stimulus."""
    running_fixations: bool = False
    """A fixation's position is updated on each row, so its last row holds."""
    observer_in_name: str = ""
    stimulus_in_name: str = ""
    """Patterns over the file's path, without its suffix."""
    lost: str = LOST


_ID = "(name|id|label|code|number|nr|no|file|filename|path)?"
_STIMULUS = (
    " ".join(
        word + _ID
        for word in ("stimulus", "stimuli", "stim", "image", "img", "picture", "photo", "video")
    )
    + f" (clip|movie|media){_ID} file(name)?"
)
_SCALE = "(px|pix|pixels?|norm|normali[sz]ed)?"
_POSITION = "(pos|position|point|loc|location|coord|coordinate)?"

ANY_TABLE = TableFormat(
    "table",
    {
        "stimulus": _STIMULUS,
        "observer": f"observer{_ID} participant{_ID} sub(j|ject)?{_ID} "
        f"(viewer|user|person|respondent|pp){_ID} pid",
        "trial": "trial(id|index|number|nr|no)?",
        "eye": "eye",
        "x": f"{{}}{_SCALE} (gaze|eye|por|mean|avg)?{_POSITION}{{}}{_POSITION}{_SCALE} "
        f"(gaze)?(l|left)(eye|gaze)?{{}}{_SCALE} (gaze)?{{}}(l|left){_SCALE}",
        "x2": f"(gaze)?(r|right)(eye|gaze)?{{}}{_SCALE} (gaze)?{{}}(r|right){_SCALE}",
        "fix_x": f"fix(ation)?{_POSITION}{{}}{_SCALE} {{}}fix(ation)?{_SCALE}",
        "time": "time timestamps? t (gaze|sample|trial)time(stamp)?",
        "onset": "(fix|fixation)?onset(time)? (fix|fixation)?(start|begin)(time|timestamp)?",
        "end": "(fix|fixation)?(end|stop)(time|timestamp)?",
        "duration": "(fix|fixation)?dur(ation)?s?",
        "event": "event(type)? (eye)?movement(type)? type",
        "valid": "(is)?valid",
    },
    frame="unknown",
)

DATA_VIEWER = TableFormat(
    "EyeLink Data Viewer report",
    {
        "stimulus": _STIMULUS,
        "observer": "recordingsessionlabel datafile",
        "trial": "trialindex triallabel",
        "fix_x": "currentfix{}",
        "onset": "currentfixstart",
        "end": "currentfixend",
        "duration": "currentfixduration",
        "x": "leftgaze{} averagegaze{} rightgaze{}",
        "x2": "rightgaze{}",
        "time": "timestamp",
    },
    needs=("observer",),
    time_units={"onset": "ms", "end": "ms", "duration": "ms", "time": "ms"},
)

_TOBII = {
    "stimulus": "presentedmedianame presentedstimulusname medianame",
    "observer": "participantname recordingname",
    "trial": "recordingname",
    "time": "recordingtimestamp",
    "duration": "gazeeventduration eyemovementeventduration",
    "fixation": "eyemovementtypeindex fixationindex",
    "event": "eyemovementtype gazeeventtype",
    "kind": "sensor",
}
TOBII_ON_MEDIA = TableFormat(
    "Tobii Pro Lab",
    _TOBII | {"x": "gazepoint{}mcsnorm", "fix_x": "fixationpoint{}mcsnorm"},
    needs=("time",),
    frame="stimulus",
    units="normalized",
    time_units={"duration": "ms"},
    start="stimulus rows",
    gaze_rows="eye ?tracker",
    lost="lost, in a blink or off the media",
)
TOBII_ON_SCREEN = replace(
    TOBII_ON_MEDIA,
    columns=_TOBII
    | {
        "x": "gazepoint{}(dacspx)?",
        "fix_x": "fixationpoint{}(dacspx)?",
        "screen_width": "recordingresolutionwidth(px)?",
        "screen_height": "recordingresolutionheight(px)?",
        "left": "presentedmediapositionx(dacspx)?",
        "top": "presentedmediapositiony(dacspx)?",
        "width": "presentedmediawidth(px)?",
        "height": "presentedmediaheight(px)?",
    },
    frame="screen",
    units="px",
    lost=LOST,
)
TOBII_STUDIO_3 = replace(
    TOBII_ON_MEDIA,
    name="Tobii Studio",
    columns=_TOBII | {"x": "gazepoint{}mcspx", "fix_x": "fixationpoint{}mcspx"},
    units="px",
)
TOBII_STUDIO = TableFormat(
    "Tobii Studio",
    {
        "stimulus": "stimuliname",
        "fix_x": "mappedfixationpoint{}",
        "fixation": "fixationindex",
        "onset": "timestamp",
        "duration": "fixationduration",
    },
    time_units={"onset": "ms", "duration": "ms"},
    start="stimulus rows",
)

_PUPIL_RECORDING = r"(.*?)(?:/exports/\d+)?(?:/surfaces)?/[^/]*$"
PUPIL_CORE_FIXATIONS = TableFormat(
    "Pupil Core",
    {"fix_x": "normpos{}", "onset": "starttimestamp", "duration": "duration"},
    needs=("onset",),
    frame="camera",
    units="normalized",
    origin="bottom-left",
    time_units={"onset": "s", "duration": "ms", "time": "s"},
    observer_in_name=_PUPIL_RECORDING,
)
PUPIL_CORE_GAZE = replace(
    PUPIL_CORE_FIXATIONS,
    columns={"x": "normpos{}", "time": "gazetimestamp", "confidence": "confidence"},
    needs=("time",),
)
PUPIL_CORE_SURFACE_FIXATIONS = replace(
    PUPIL_CORE_FIXATIONS,
    name="Pupil Core surface",
    columns=PUPIL_CORE_FIXATIONS.columns | {"fixation": "fixationid id", "fix_valid": "onsu?rf"},
    needs=("onset", "fix_valid"),
    frame="stimulus",
    stimulus_in_name=r"_on_surface_([^/]+)$",
    lost="lost or off the surface",
)
PUPIL_CORE_SURFACE_GAZE = replace(
    PUPIL_CORE_SURFACE_FIXATIONS,
    columns=PUPIL_CORE_GAZE.columns | {"x": "{}norm", "valid": "onsu?rf"},
    needs=("time", "valid"),
)

_NEON = {
    "observer": "recordingid",
    "trial": "sectionid",
    "time": "timestamp",
    "onset": "starttimestamp",
    "duration": "duration",
    "fixation": "fixationid",
    "valid": "gazedetected(onsurface|inreferenceimage)",
    "fix_valid": "fixationdetected(onsurface|inreferenceimage)",
}
NEON_SURFACE = TableFormat(
    "Pupil Neon surface",
    _NEON | {"x": "gazepositiononsurface{}normalized", "fix_x": "fixation{}normalized"},
    needs=("observer",),
    frame="stimulus",
    units="normalized",
    lost="lost or off the surface",
)
NEON_REFERENCE_GAZE = replace(
    NEON_SURFACE,
    name="Pupil Neon reference image",
    columns=_NEON | {"x": "gazepositioninreferenceimage{}px", "fix_x": "fixation{}px"},
    needs=("observer", "valid"),
    units="px",
)
NEON_REFERENCE_FIXATIONS = replace(NEON_REFERENCE_GAZE, needs=("observer", "fix_valid"))
NEON = TableFormat(
    "Pupil Neon",
    _NEON | {"x": "gaze{}px", "fix_x": "fixation{}px"},
    needs=("observer", "trial"),
    frame="camera",
)

SMI_EVENTS = TableFormat(
    "SMI BeGaze events",
    {
        "trial": "trial",
        "kind": "eventtype",
        "eye": "eventtype",
        "fix_x": "location{}",
        "onset": "start",
        "duration": "duration",
    },
    needs=("kind", "trial", "onset", "duration"),
    time_units={"onset": "us", "duration": "us"},
    start="stimulus rows",
    gaze_rows="fixation",
    message_position=4,
)
SMI_SAMPLES = TableFormat(
    "SMI samples",
    {
        "trial": "trial",
        "kind": "type",
        "x": "bpor{}px lpor{}px rpor{}px",
        "x2": "rpor{}px",
        "time": "time",
        "event": "[blr]eventinfo",
    },
    needs=("time",),
    time_units={"time": "us"},
    start="stimulus rows",
    gaze_rows="smp",
    message_position=3,
)
SMI_STATISTICS = TableFormat(
    "SMI BeGaze event statistics",
    {
        "stimulus": "stimulus",
        "observer": "participant",
        "trial": "trial",
        "eye": "eyelr",
        "kind": "category",
        "fix_x": "fixationposition{}px",
        "onset": "eventstarttrialtime",
        "duration": "eventduration",
    },
    needs=("onset",),
    start="zero",
    gaze_rows="fixation",
)

GAZEPOINT = TableFormat(
    "Gazepoint",
    {
        "stimulus": "medianame",
        "trial": "mediaid",
        "x": "bpog{}",
        "valid": "bpogv",
        "time": r"time\d*",
        "fix_x": "fpog{}",
        "fix_valid": "fpogv",
        "fixation": "fpogid",
        "onset": "fpogs",
        "duration": "fpogd",
    },
    units="normalized",
    time_units={"time": "s", "onset": "s", "duration": "s"},
    start="zero",
    running_fixations=True,
    observer_in_name=r"(?i)(.*?)(?:_all_gaze|_fixations)?$",
    lost="flagged invalid",
)

TABLE_FORMATS = (
    DATA_VIEWER,
    TOBII_ON_MEDIA,
    TOBII_ON_SCREEN,
    TOBII_STUDIO_3,
    TOBII_STUDIO,
    PUPIL_CORE_SURFACE_FIXATIONS,
    PUPIL_CORE_SURFACE_GAZE,
    PUPIL_CORE_FIXATIONS,
    PUPIL_CORE_GAZE,
    NEON_SURFACE,
    NEON_REFERENCE_GAZE,
    NEON_REFERENCE_FIXATIONS,
    NEON,
    SMI_EVENTS,
    SMI_SAMPLES,
    SMI_STATISTICS,
    GAZEPOINT,
    ANY_TABLE,
)
"""The first format that fits a header reads it."""
