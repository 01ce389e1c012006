"""Time and memory of `gazecast import`, on made-up recordings of up to ten million samples."""

import importlib.util
import sys
import tempfile
from pathlib import Path

import harness

import numpy as np
import polars as pl

import gazecast
from gazecast.media.images import save_picture
from gazecast.media.video_writer import write_video

WIDTH, HEIGHT, OBSERVERS, STEP_MS = 1024, 768, 40, 2
PYMOVEMENTS = "import sys, pymovements; pymovements.gaze.from_asc(sys.argv[1], events=True)"


def samples(stimuli, per_viewing):
    """Every observer on every stimulus at 500 Hz: jittering fixations of 250 ms, 2% lost."""
    random = np.random.default_rng(0)
    count = len(stimuli) * OBSERVERS * per_viewing
    row = pl.int_range(count, eager=True)
    viewing = row // per_viewing
    lost = random.random(count // 50 + 1).repeat(50)[:count] < 0.02

    def axis(size):
        targets = random.uniform(0.1 * size, 0.9 * size, count // 125 + 1).repeat(125)[:count]
        values = np.where(lost, np.nan, targets + random.normal(0, 1.5, count))
        return pl.Series(values, nan_to_null=True).round(1)

    names = pl.Series([f"subject{number}" for number in range(OBSERVERS)])
    return pl.DataFrame(
        {
            "observer": names.gather(viewing // len(stimuli)),
            "stimulus": pl.Series(stimuli).gather(viewing % len(stimuli)),
            "time_ms": row * STEP_MS + 5_000_000,
            "x": axis(WIDTH),
            "y": axis(HEIGHT),
        }
    )


def write_asc(table, per_viewing, path):
    with path.open("wb") as file:
        file.write(f"MSG\t1 DISPLAY_COORDS 0 0 {WIDTH - 1} {HEIGHT - 1}\n".encode())
        for number, trial in enumerate(table.iter_slices(per_viewing)):
            start, end = trial["time_ms"][0], trial["time_ms"][-1]
            file.write(
                f"MSG\t{start} TRIALID {number}\nMSG\t{start} RECCFG CR 500 2 1 L\n"
                f"START\t{start} \tLEFT\tSAMPLES\tEVENTS\n"
                "SAMPLES\tGAZE\tLEFT\tRATE\t 500.00\tTRACKING\tCR\tFILTER\t2\n"
                f"MSG\t{start} !V IMGLOAD FILL {trial['stimulus'][0]}\n".encode()
            )
            trial.select("time_ms", "x", "y", pupil=1037.0, flags=pl.lit("...")).write_csv(
                file, separator="\t", include_header=False, null_value="."
            )
            file.write(f"END\t{end} \tSAMPLES\tEVENTS\tRES\t  35.18\t  35.14\n".encode())


def write_stimuli(folder, stills, clips):
    for name in stills:
        save_picture(harness.photo(WIDTH, HEIGHT), folder / name)
    for name in clips:
        with write_video(folder / name, fps=1) as write:
            for second in range(50):
                write(np.full((HEIGHT, WIDTH, 3), second, np.uint8), second)


def main(folder):
    stills, clips = [f"scene{n}.jpg" for n in range(100)], [f"clip{n}.mp4" for n in range(10)]
    write_stimuli(folder / "stimuli", stills, clips)
    rows = []

    def measure(label, count, *arguments, **program):
        seconds, peak_mb = harness.run_command(*arguments, **program)
        rows.append(
            [label, f"{count:,}", f"{harness.on_yardstick(seconds):.1f}", f"{peak_mb:,.0f}"]
        )

    def measure_import(label, count, name, *options):
        out = ["--out", folder / "study", "--overwrite"]
        measure(label, count, "import", folder / name, *out, *options)

    table = samples(stills, 2500)
    table.write_csv(folder / "gaze.csv")
    measure_import("CSV on 100 stills", len(table), "gaze.csv")
    write_asc(table, 2500, folder / "gaze.asc")
    measure_import("EyeLink ASC on 100 stills", len(table), "gaze.asc")
    part = table.head(500_000)
    table = samples(clips, 25_000)
    table.write_csv(folder / "gaze.csv")
    measure_import("CSV on 10 clips, kept as samples", len(table), "gaze.csv", "--start=first-row")

    write_asc(part, 2500, folder / "gaze.asc")
    measure_import("EyeLink ASC on 100 stills", len(part), "gaze.asc")
    if importlib.util.find_spec("pymovements"):
        peer = (sys.executable, "-W", "ignore", "-c", PYMOVEMENTS)
        measure(
            "The same file in pymovements, reading only",
            len(part),
            folder / "gaze.asc",
            program=peer,
        )
    small = part.head(10_000)
    small.write_csv(folder / "gaze.csv")
    measure_import("CSV on 4 stills", len(small), "gaze.csv")
    warm_s = harness.median_ms(lambda: gazecast.make_study(small, folder / "stimuli")) / 1000
    rows.append(
        ["The same with `make_study`, warm", "10,000", f"{harness.on_yardstick(warm_s):.2f}", ""]
    )
    header = ["input", "samples", "seconds", "peak MB"]
    harness.publish("speed.md", "import", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
