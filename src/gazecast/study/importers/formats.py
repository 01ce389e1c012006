"""The table formats, as declarations.

Columns are named by regular expressions over `tables.column_key`, so case, spaces and punctuation
do not matter. Spaces separate the alternatives for a role, best first. A time column's name may
end in its unit.

Roles:
    stimulus, observer, session, trial, eye
                                     split the rows into trials; `trial` is also their label
    x, y, time, valid                a sample; `frame` may stand for its time
    left_x, left_y, left_valid, and the same for the right
                                     each eye's sample
    fix_x, fix_y, onset, end, duration, fix_valid
                                     a fixation, which may be repeated on each of its samples
    fixation                         an id that the rows of one fixation share
    event                            a label such as Fixation or Blink
    kind                             tells gaze rows from others, by `gaze_rows`
    message, message_value           what the experiment wrote into the recording
    trial_start, trial_end           the times that the options `start` and `end` name
    confidence                       from 0 to 1
    screen_size, screen_width, screen_height, left, top, width, height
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
    signature: str = ""
    """A pattern that one of its columns' names must fit, as it is written."""
    frame: RelativeTo = "screen"
    units: Units = "px"
    origin: Origin = "top-left"
    time_units: dict[str, TimeUnit] = field(default_factory=dict)
    """For time roles whose names carry no unit."""
    start: Literal["zero", "stimulus rows"] | None = None
    """When a stimulus appears: at time zero, or at the first row that names it."""
    gaze_rows: str = ""
    message_prefix: str = ""
    """What begins a message, where one may stand in any cell of the other rows."""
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

_EYE_X = f"(gaze|por)?{_POSITION}{{side}}(eye|gaze|por)?{_POSITION}{{{{}}}}{_SCALE}"
_X_EYE = f"(gaze|eye|por)?{_POSITION}{{{{}}}}{{side}}(eye)?{_SCALE}"
_SIDES = {"left": "(l|left)", "right": "(r|right)"}
_MEDIUM = "(stimulus|stim|image|img|picture|media)"
_NAMES = {
    "stimulus": _STIMULUS,
    "observer": f"observer{_ID} participant{_ID} sub(j|ject)?{_ID} "
    f"(viewer|user|person|respondent|pp){_ID} pid",
    "trial": "trial(id|index|number|nr|no)?",
}
_MESSAGE = "messages? msg (event)?marker annotation"

EVENT_COLUMNS = _NAMES | {
    "observer": f"{_NAMES['observer']} recordingid prolificpid",
    "onset": f"{_MEDIUM}(onset|start|started)(time)? (trial)?(onset|start|begin)(time|timestamp)? "
    "time(stamp)?",
    "end": f"{_MEDIUM}(offset|end|stop|stopped)(time)? (trial)?(offset|end|stop)(time|timestamp)?",
    "duration": f"{_MEDIUM}dur(ation)? (trial)?dur(ation)?",
    "message": f"{_MESSAGE} event name label text",
}
"""The roles in a table of trials or messages."""

ANY_TABLE = TableFormat(
    "table",
    {
        **_NAMES,
        "eye": "eye eye(id|index|label|side|lr|used|tracked) (which|tracked|recorded)eye",
        "x": f"{{}}{_SCALE} "
        f"(gaze|eye|por|pointofregard|mean|avg)?{_POSITION}{{}}{_POSITION}{_SCALE} "
        "(gaze)?{}(deg|dva)",
        **{f"{eye}_x": f"{_EYE_X} {_X_EYE}".format(side=side) for eye, side in _SIDES.items()},
        **{f"{eye}_valid": f"{side}(eye)?valid valid{side}" for eye, side in _SIDES.items()},
        "fix_x": f"fix(ation)?{_POSITION}{{}}{_SCALE} {{}}fix(ation)?{_SCALE}",
        "time": "time timestamps? t (gaze|sample|trial|recording|device|system)time(stamp)? "
        "(?!.*(start|end|stop|begin)).+timestamp",
        "message": _MESSAGE,
        "screen_width": "(screen|display)(width|w)(px)?",
        "screen_height": "(screen|display)(height|h)(px)?",
        "left": f"{_MEDIUM}left(px)?",
        "top": f"{_MEDIUM}top(px)?",
        "width": f"(shown|displayed|presented){_MEDIUM}?(width|w)(px)? {_MEDIUM}(width|w)(px)?",
        "height": f"(shown|displayed|presented){_MEDIUM}?(height|h)(px)? {_MEDIUM}(height|h)(px)?",
        "onset": "(fix|fixation)?onset(time)? (fix|fixation)?(start|begin)(time|timestamp)?",
        "end": "(fix|fixation)?(end|stop)(time|timestamp)?",
        "duration": "(fix|fixation)?dur(ation)?s?",
        "event": "event(type)? (eye|classified)?movement(type)? type",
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
        "x": "averagegaze{}",
        "left_x": "leftgaze{}",
        "right_x": "rightgaze{}",
        "message": "samplemessage",
        "time": "timestamp",
    },
    needs=("observer",),
    time_units={"onset": "ms", "end": "ms", "duration": "ms", "time": "ms"},
)

_TOBII = {
    "stimulus": "presentedmedianame presentedstimulusname medianame",
    "observer": "participantname recordingname",
    "session": "recordingname",
    "message": "event studioevent",
    "message_value": "eventvalue studioeventdata",
    "time": "recordingtimestamp",
    "duration": "gazeeventduration eyemovementeventduration",
    "fixation": "eyemovementtypeindex fixationindex",
    "event": "eyemovementtype gazeeventtype",
    "kind": "sensor",
}


def _tobii_positions(system: str) -> dict[str, str]:
    eyes = {f"{eye}_x": f"gazepoint{eye}{{}}{system}" for eye in _SIDES}
    return {"x": f"gazepoint{{}}{system}", "fix_x": f"fixationpoint{{}}{system}", **eyes}


TOBII_ON_MEDIA = TableFormat(
    "Tobii Pro Lab",
    _TOBII | _tobii_positions("mcsnorm"),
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
    | _tobii_positions("(dacspx)?")
    | {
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
TOBII_GLASSES = replace(
    TOBII_ON_SCREEN,
    name="Tobii Glasses",
    columns=_TOBII | _tobii_positions("(mcspx)?"),
    signature=r"(?i)gaze point 3D|gaze 3D position|gyro x",
    frame="camera",
)
_MEDIA_SIZE = {"width": "mediawidth(px)?", "height": "mediaheight(px)?"}
TOBII_MAPPED = replace(
    TOBII_ON_MEDIA,
    name="Tobii Glasses snapshot",
    columns={role: _TOBII[role] for role in ("observer", "session", "time", "kind", "message")}
    | {
        "x": "mappedgazedata{}(mcspx)?",
        "fix_x": "mappedfixation{}(mcspx)?",
        "event": "mappedeyemovementtype",
        "fixation": "mappedeyemovement(type)?index",
        "width": "(reference)?(image|media|snapshot)width(px)?",
        "height": "(reference)?(image|media|snapshot)height(px)?",
    },
    units="px",
    start=None,
    lost="lost or off the snapshot",
)
SNAPSHOT_COLUMN = r"(?i)mapped (?:fixation|gaze data) x \[(?!MCS)([^\]]+)\]"
"""Each snapshot has columns of its own, with its name in brackets."""
TOBII_STUDIO_3 = replace(
    TOBII_ON_MEDIA,
    name="Tobii Studio",
    columns=_TOBII | _tobii_positions("mcspx") | _MEDIA_SIZE,
    units="px",
)
TOBII_STUDIO_3_ON_SCREEN = replace(
    TOBII_ON_SCREEN,
    name="Tobii Studio",
    columns=_TOBII
    | _tobii_positions("adcspx")
    | _MEDIA_SIZE
    | {"screen_size": "recordingresolution", "left": "mediaposxadcspx", "top": "mediaposyadcspx"},
)
PYGAZE = TableFormat(
    "PyGaze",
    {
        "x": "gazepoint{}",
        "left_x": "gazepoint{}left",
        "right_x": "gazepoint{}right",
        "time": "timestamp",
        "message": "event",
    },
    needs=("time", "message", "left_x"),
    time_units={"time": "ms"},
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

_PUPIL_RECORDING = (
    r"(.*?)(?:/neon_player)?(?:/exports/[^/]+)?(?:/surfaces)?"
    r"/(?:gaze(?:_positions)?|fixations)(?:_on_surface_[^/]*)?$"
)
_PUPIL_SURFACE = r"_on_surface_([^/]+)$"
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
    stimulus_in_name=_PUPIL_SURFACE,
    lost="lost or off the surface",
)
PUPIL_CORE_SURFACE_GAZE = replace(
    PUPIL_CORE_SURFACE_FIXATIONS,
    columns=PUPIL_CORE_GAZE.columns | {"x": "{}norm", "valid": "onsu?rf"},
    needs=("time", "valid"),
)

_NEON = {
    "observer": "recordingid",
    "session": "sectionid",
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
    needs=("observer", "session"),
    frame="camera",
)
_NEON_CLOCK = r"(start )?timestamp \[ns\]"
NEON_PLAYER_SURFACE = replace(
    NEON_SURFACE,
    name="Neon Player surface",
    needs=(),
    signature=_NEON_CLOCK,
    observer_in_name=_PUPIL_RECORDING,
    stimulus_in_name=_PUPIL_SURFACE,
)
NEON_PLAYER = replace(
    NEON, name="Neon Player", needs=(), signature=_NEON_CLOCK, observer_in_name=_PUPIL_RECORDING
)

SMI_EVENTS = TableFormat(
    "SMI BeGaze events",
    {
        "trial": "trial",
        "kind": "eventtype",
        "eye": "eventtype",
        "fix_x": "location{}",
        "onset": "start",
        "end": "end",
        "duration": "duration",
    },
    needs=("kind", "trial", "onset", "duration"),
    time_units={"onset": "us", "end": "us", "duration": "us"},
    start="stimulus rows",
    gaze_rows="fixation",
    message_prefix="# Message:",
)
SMI_SAMPLES = TableFormat(
    "SMI samples",
    {
        "trial": "trial",
        "kind": "type",
        "x": "bpor{}px",
        "left_x": "lpor{}px",
        "right_x": "rpor{}px",
        "time": "time",
        "event": "[blr]eventinfo",
    },
    needs=("time",),
    time_units={"time": "us"},
    start="stimulus rows",
    gaze_rows="smp",
    message_prefix="# Message:",
)
SMI_RAW = TableFormat(
    "SMI BeGaze raw data",
    {
        "stimulus": "stimulus",
        "observer": "participant",
        "trial": "trial",
        "kind": "categorygroup",
        "x": "pointofregardbinocular{}px",
        "left_x": "pointofregardleft{}px",
        "right_x": "pointofregardright{}px",
        "time": "recordingtime",
        "event": "categorybinocular categoryright categoryleft",
        "fixation": "indexbinocular indexright indexleft",
        "message": "content annotationname",
    },
    needs=("time",),
    start="stimulus rows",
    gaze_rows="eye",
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
        "session": "mediaid",
        "message": "user",
        "x": "bpog{}",
        "left_x": "lpog{}",
        "left_valid": "lpogv",
        "right_x": "rpog{}",
        "right_valid": "rpogv",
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
    TOBII_MAPPED,
    TOBII_GLASSES,
    TOBII_ON_MEDIA,
    TOBII_ON_SCREEN,
    TOBII_STUDIO_3,
    TOBII_STUDIO_3_ON_SCREEN,
    TOBII_STUDIO,
    PYGAZE,
    PUPIL_CORE_SURFACE_FIXATIONS,
    PUPIL_CORE_SURFACE_GAZE,
    PUPIL_CORE_FIXATIONS,
    PUPIL_CORE_GAZE,
    NEON_SURFACE,
    NEON_REFERENCE_GAZE,
    NEON_REFERENCE_FIXATIONS,
    NEON,
    NEON_PLAYER_SURFACE,
    NEON_PLAYER,
    SMI_EVENTS,
    SMI_SAMPLES,
    SMI_RAW,
    SMI_STATISTICS,
    GAZEPOINT,
    ANY_TABLE,
)
"""The first format that fits a header reads it."""
