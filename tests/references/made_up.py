"""Small inputs that outside programs scored or read. It needs only NumPy, so they can import it."""

import numpy as np

SIGMA_PX = 3.0


def maps_and_gaze():
    """For each name, a map with its fixations' x and y. The sizes differ, as a study's do."""
    random, made = np.random.default_rng(0), {}
    kinds = {
        "smooth": ((48, 64), lambda bump: bump + 0.05),
        "ties": ((64, 40), lambda bump: np.round(4 * bump)),
        "negative": ((37, 53), lambda bump: bump - 0.5),
        "zeros": ((48, 64), lambda bump: np.where(bump > 0.4, bump, 0)),
    }
    for name, (shape, change) in kinds.items():
        size = np.array(shape[::-1])
        centre = random.uniform(0.3, 0.7, 2) * size
        rows, columns = np.indices(shape)
        bump = np.exp(-((columns - centre[0]) ** 2 + (rows - centre[1]) ** 2) / 150)
        gaze = np.clip(random.normal(centre, 9, (14, 2)), 0, size - 0.1).round(1)
        # A corner tries the blur's borders, and a second look at one pixel how repeats count.
        gaze = np.vstack([gaze, [0.2, 0.7], *([gaze[0]] if name != "smooth" else [])])
        made[name] = change(bump + 0.02 * random.random(shape)), *gaze.T
    return made


def asc_recording():
    """One eye at 500 Hz, with EyeLink's events, a blink, and noise of half a pixel."""
    random, time_ms = np.random.default_rng(0), 5000
    lines = [
        "** CONVERTED FROM made_up.edf using edfapi",
        "MSG\t4000 DISPLAY_COORDS 0 0 799 599",
        "MSG\t4900 TRIALID 1",
        "MSG\t4990 RECCFG CR 500 2 1 L",
        "START\t5000 \tLEFT\tSAMPLES\tEVENTS",
        "EVENTS\tGAZE\tLEFT\tRATE\t 500.00\tTRACKING\tCR\tFILTER\t2",
        "SAMPLES\tGAZE\tLEFT\tRATE\t 500.00\tTRACKING\tCR\tFILTER\t2",
    ]
    spots = np.array([(200.0, 150), (600, 180), (420, 450), (120, 400)])
    for number, (spot, count) in enumerate(zip(spots, (110, 160, 90, 130), strict=True)):
        samples, start_ms = (spot + random.normal(0, 0.5, (count, 2))).round(1), time_ms
        lines.append(f"SFIX L   {start_ms}")
        for x, y in samples:
            lines.append(f"{time_ms}\t{x:7.1f}\t{y:7.1f}\t  900.0\t...")
            time_ms += 2
        x, y = samples.mean(axis=0)
        lines.append(
            f"EFIX L   {start_ms}\t{time_ms - 2}\t{2 * count}\t{x:7.1f}\t{y:7.1f}\t    900"
        )
        if number == 1:
            lines += [f"{time_ms + 2 * at}\t   .\t   .\t    0.0\t..." for at in range(80)]
            time_ms += 160
        elif number < 3:
            for x, y in np.linspace(spot, spots[number + 1], 17)[1:-1]:
                lines.append(f"{time_ms}\t{x:7.1f}\t{y:7.1f}\t  900.0\t...")
                time_ms += 2
    return "\n".join([*lines, f"END\t{time_ms} \tSAMPLES\tEVENTS\tRES\t  30.00\t  30.00", ""])
