"""One made-up viewing of an 800 x 600 picture, as each tracker's software would export it."""

from typing import NamedTuple

FIXATIONS = [(200, 150, 0, 300), (600, 150, 300, 300), (400, 450, 600, 300)]
"""x, y, onset_ms and duration_ms."""
SAMPLES = [
    (number, x, y, onset + step)
    for number, (x, y, onset, _) in enumerate(FIXATIONS, start=1)
    for step in range(0, 300, 20)
]


class Export(NamedTuple):
    format: str
    """Its declaration in `importers.formats`."""
    name: str
    text: str
    options: dict


def _lines(header, row, rows):
    return "\n".join([header, *(row(*values) for values in rows), ""])


def _fixations(header, row):
    """`row` takes a number, x, y and the onset."""
    return _lines(header, row, ((n, *one[:3]) for n, one in enumerate(FIXATIONS, start=1)))


def _samples(header, row):
    """`row` takes the fixation's number, x, y and the time."""
    return _lines(header, row, SAMPLES)


def _ns(time_ms):
    return 1_750_000_000_000_000_000 + 1_000_000 * time_ms


_SCREEN = {"screen": (800, 600)}
_CAMERA = {"placement": "stretch", "screen": (800, 600)}
_PRO_LAB = (
    "Recording timestamp [ms]\tSensor\tParticipant name\tPresented Media name\t"
    "Eye movement type\tGaze event duration\tEye movement type index\t"
)
_STUDIO = "ParticipantName\tMediaName\tRecordingTimestamp\tFixationIndex\tGazeEventDuration\t"
_NEON = "section id,recording id,fixation id,start timestamp [ns],duration [ms],"
_GAZEPOINT = (
    "MEDIA_ID,MEDIA_NAME,TIME(2024/01/02 10:00:00.000),FPOGX,FPOGY,FPOGS,FPOGD,FPOGID,FPOGV,"
    "BPOGX,BPOGY,BPOGV,USER,"
)


def _gazepoint(number, x, y, time_ms):
    """A fixation's duration grows with each of its rows."""
    onset_s, time_s, position = 0.3 * (number - 1), time_ms / 1000 + 0.02, f"{x / 800},{y / 600}"
    fixation = f"{position},{onset_s:.5f},{time_s - onset_s:.5f},{number},1"
    return f"0,a.png,{time_s:.5f},{fixation},{position},1,,"


EXPORTS = {
    "Data Viewer fixations": Export("DATA_VIEWER", "report.xls", _fixations(
        "RECORDING_SESSION_LABEL\tTRIAL_INDEX\tCURRENT_FIX_START\tCURRENT_FIX_DURATION\t"
        "CURRENT_FIX_X\tCURRENT_FIX_Y\timage",
        lambda n, x, y, t: f"s1\t1\t{t}\t300\t{x:.2f}\t{y:.2f}\ta.png",
    ), _SCREEN),
    "Data Viewer samples": Export("DATA_VIEWER", "report.txt", _samples(
        "RECORDING_SESSION_LABEL\tTRIAL_INDEX\tTIMESTAMP\tLEFT_GAZE_X\tLEFT_GAZE_Y\t"
        "RIGHT_GAZE_X\tRIGHT_GAZE_Y\tSAMPLE_MESSAGE",
        lambda n, x, y, t: f"s1\t1\t{70000 + t}\t.\t.\t{x:.2f}\t{y:.2f}\t.",
    ), _SCREEN),
    "Pro Lab on the media": Export("TOBII_ON_MEDIA", "Data Export.tsv", "\ufeff" + _samples(
        _PRO_LAB + "Fixation point X (MCSnorm)\tFixation point Y (MCSnorm)",
        lambda n, x, y, t: f"{9000 + t}\tEye Tracker\tP1\ta.png\tFixation\t300\t{n}\t"
        + f"{x / 800:.4f}\t{y / 600:.4f}".replace(".", ","),
    ), {}),
    "Pro Lab on the screen": Export("TOBII_ON_SCREEN", "Data Export.tsv", _samples(
        _PRO_LAB + "Fixation point X\tFixation point Y\tPresented Media width\t"
        "Presented Media height\tPresented Media position X (DACSpx)\t"
        "Presented Media position Y (DACSpx)",
        lambda n, x, y, t: f"{9000 + t}\tEye Tracker\tP1\ta.png\tFixation\t300\t{n}\t"
        f"{160 + 2 * x}\t{2 * y}\t1600\t1200\t160\t0",
    ), {}),
    "Glasses in the camera": Export("TOBII_GLASSES", "Data Export.tsv", _samples(
        "Recording timestamp [ms]\tGaze point X\tGaze point Y\tGaze point 3D X",
        lambda n, x, y, t: f"{9000 + t}\t{x}\t{y}\t12",
    ), _CAMERA),
    "Glasses on a snapshot": Export("TOBII_MAPPED", "Data Export.tsv", _samples(
        "Recording timestamp [ms]\tGaze point X\tGaze point Y\tMapped gaze data X [a]\t"
        "Mapped gaze data Y [a]",
        lambda n, x, y, t: f"{9000 + t}\t960\t540\t{x}\t{y}",
    ), {}),
    "Studio 3 on the media": Export("TOBII_STUDIO_3", "export.tsv", _samples(
        _STUDIO + "GazeEventType\tFixationPointX (MCSpx)\tFixationPointY (MCSpx)",
        lambda n, x, y, t: f"P1\ta.png\t{9000 + t}\t{n}\t300\tFixation\t{x}\t{y}",
    ), {}),
    "Studio 3 on the screen": Export("TOBII_STUDIO_3_ON_SCREEN", "export.tsv", _samples(
        _STUDIO + "FixationPointX (ADCSpx)\tFixationPointY (ADCSpx)\tMediaPosX (ADCSpx)\t"
        "MediaPosY (ADCSpx)\tMediaWidth\tMediaHeight",
        lambda n, x, y, t: f"P1\ta.png\t{9000 + t}\t{n}\t300\t{x + 240}\t{y + 212}\t240\t212\t"
        "800\t600",
    ), {}),
    "Studio 2": Export("TOBII_STUDIO", "P1-Fixation-Data.tsv", _fixations(
        "Data properties:\n\nSubject: P1\nScreen resolution: 800 x 600\n\n"
        "FixationIndex\tTimestamp\tFixationDuration\tMappedFixationPointX\tMappedFixationPointY\t",
        lambda n, x, y, t: f"{n}\t{t}\t300\t{x}\t{y}\t",
    ), {}),
    "PyGaze": Export("PYGAZE", "p1_TOBII_output.tsv", _samples(
        "display resolution: 800x600\n"
        "TimeStamp\tEvent\tGazePointXLeft\tGazePointYLeft\tGazePointX\tGazePointY",
        lambda n, x, y, t: f"{t}\t\t{x}\t{y}\t{x}\t{y}",
    ), {}),
    "Core fixations": Export("PUPIL_CORE_FIXATIONS", "fixations.csv", _fixations(
        "id,start_timestamp,duration,norm_pos_x,norm_pos_y,confidence,method",
        lambda n, x, y, t: f"{n},{3200.5 + t / 1000},300.0,{x / 800},{1 - y / 600},0.99,3d gaze",
    ), _CAMERA),
    "Core gaze": Export("PUPIL_CORE_GAZE", "gaze_positions.csv", _samples(
        "gaze_timestamp,world_index,confidence,norm_pos_x,norm_pos_y",
        lambda n, x, y, t: f"{3200.5 + t / 1000},{t // 33},0.98,{x / 800},{1 - y / 600}",
    ), _CAMERA),
    "Core surface fixations": Export(
        "PUPIL_CORE_SURFACE_FIXATIONS", "fixations_on_surface_a.csv", _samples(
        "world_timestamp,fixation_id,start_timestamp,duration,norm_pos_x,norm_pos_y,on_surf",
        lambda n, x, y, t: f"{3200.5 + t / 1000},{n},{3200.2 + 0.3 * n:.4f},300.0,{x / 800},"
        f"{1 - y / 600},True",
    ), {}),
    "Core surface gaze": Export(
        "PUPIL_CORE_SURFACE_GAZE", "gaze_positions_on_surface_a.csv", _samples(
        "world_timestamp,gaze_timestamp,x_norm,y_norm,on_surf,confidence",
        lambda n, x, y, t: f"3200,{3200.5 + t / 1000},{x / 800},{1 - y / 600},True,0.98",
    ), {}),
    "Neon surface fixations": Export("NEON_SURFACE", "fixations.csv", _fixations(
        _NEON + "fixation detected on surface,fixation x [normalized],fixation y [normalized]",
        lambda n, x, y, t: f"s,r,{n},{_ns(t)},300,true,{x / 800},{y / 600}",
    ), {}),
    "Neon reference gaze": Export("NEON_REFERENCE_GAZE", "gaze.csv", _samples(
        "section id,recording id,timestamp [ns],gaze detected in reference image,"
        "gaze position in reference image x [px],gaze position in reference image y [px]",
        lambda n, x, y, t: f"s,r,{_ns(t)},True,{x},{y}",
    ), {}),
    "Neon reference fixations": Export("NEON_REFERENCE_FIXATIONS", "fixations.csv", _fixations(
        _NEON + "fixation detected in reference image,fixation x [px],fixation y [px]",
        lambda n, x, y, t: f"s,r,{n},{_ns(t)},300,True,{x},{y}",
    ), {}),
    "Neon in the camera": Export("NEON", "fixations.csv", _fixations(
        _NEON + "fixation x [px],fixation y [px]",
        lambda n, x, y, t: f"s,r,{n},{_ns(t)},300,{x},{y}",
    ), _CAMERA),
    "Neon Player surface": Export("NEON_PLAYER_SURFACE", "gaze_on_surface_a.csv", _samples(
        "timestamp [ns],gaze detected on surface,gaze position on surface x [normalized],"
        "gaze position on surface y [normalized]",
        lambda n, x, y, t: f"{_ns(t)},True,{x / 800},{y / 600}",
    ), {}),
    "Neon Player in the camera": Export("NEON_PLAYER", "gaze.csv", _samples(
        "timestamp [ns],gaze x [px],gaze y [px]", lambda n, x, y, t: f"{_ns(t)},{x},{y}",
    ), _CAMERA),
    "SMI events": Export("SMI_EVENTS", "p1 Events.txt", _fixations(
        "Subject:\tP1\nTable Header for Fixations:\n"
        "Event Type\tTrial\tNumber\tStart\tEnd\tDuration\tLocation X\tLocation Y\n"
        "UserEvent\t1\t1\t5000000\t# Message: a.png",
        lambda n, x, y, t: f"Fixation L\t1\t{n}\t{5000 + t}000\t{5300 + t}000\t300000\t{x}\t{y}",
    ), _SCREEN),
    "SMI samples": Export("SMI_SAMPLES", "p1 Samples.txt", _samples(
        "## Subject:\tP1\nTime\tType\tTrial\tL POR X [px]\tL POR Y [px]\n"
        "5000000\tMSG\t1\t# Message: a.png",
        lambda n, x, y, t: f"{5000 + t}000\tSMP\t1\t{x:.2f}\t{y:.2f}",
    ), _SCREEN),
    "SMI raw data": Export("SMI_RAW", "Raw Data.txt", _samples(
        "RecordingTime [ms]\tStimulus\tParticipant\tCategory Group\tCategory Right\tIndex Right\t"
        "Point of Regard Right X [px]\tPoint of Regard Right Y [px]",
        lambda n, x, y, t: f"{5000 + t:.1f}\ta.png\tP1\tEye\tVisual Intake\t{n}\t{x}\t{y}",
    ), _SCREEN),
    "SMI event statistics": Export("SMI_STATISTICS", "Event Statistics.txt", _fixations(
        "Trial\tStimulus\tParticipant\tCategory\tEye L/R\tEvent Start Trial Time [ms]\t"
        "Event Duration [ms]\tFixation Position X [px]\tFixation Position Y [px]",
        lambda n, x, y, t: f"Trial001\ta.png\tP1\tFixation\tRight\t{t:.1f}\t300.0\t{x}\t{y}",
    ), _SCREEN),
    "Gazepoint samples": Export(
        "GAZEPOINT", "User 1_all_gaze.csv", _samples(_GAZEPOINT, _gazepoint), _SCREEN
    ),
    "Gazepoint fixations": Export("GAZEPOINT", "User 1_fixations.csv", _fixations(
        _GAZEPOINT, lambda n, x, y, t: _gazepoint(n, x, y, t + 280)
    ), _SCREEN),
    "table of fixations": Export("ANY_TABLE", "gaze.csv", _fixations(
        "stimulus,observer,trial,x,y,onset_ms,duration_ms,condition",
        lambda n, x, y, t: f"a.png,P1,1,{x},{y},{t},300,free",
    ), {}),
    "table of samples": Export("ANY_TABLE", "gaze.csv", _samples(
        "image;participant;time [s];gaze x;gaze y;valid",
        lambda n, x, y, t: f"a;P1;{t / 1000:.2f};{x};{y};1".replace(".", ","),
    ), {}),
}  # fmt: skip
