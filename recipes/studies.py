"""Build the studies that the recipes and benchmarks read, from the public data sets.

Unpack each download into a folder of its study's name: DOWNLOADS/osie, DOWNLOADS/mit1003 and so on.
"""

import argparse
import sys
from pathlib import Path

from gazecast import GazecastError, load_study
from gazecast.files import workspace

from public_sets import cat2000
from public_sets.catalogue import SETS
from public_sets.writing import write_about, write_study_of_gaze


def build(name, download, out):
    """Write the study `name` to `out`, whole or not at all."""
    public = SETS[name]
    with workspace(out.parent) as scratch:
        if public.read is None:
            cat2000.write_study_of_maps(download, scratch / name)
        else:
            write_study_of_gaze(public, download, scratch / name, scratch)
        write_about(public, scratch / name)
        (scratch / name).rename(out)


def counts(name, folder):
    """What the study holds, beside what the shipped models had."""
    stimuli, public = load_study(folder).stimuli, SETS[name]
    found = len(stimuli), sum(len(stimulus.fixations) for stimulus in stimuli)
    text = "{:,} stimuli and {:,} fixations"
    if found == public.counts:
        return f"{text.format(*found)}, as expected"
    return f"{text.format(*found)}; the shipped models had {text.format(*public.counts)}"


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("downloads", type=Path, metavar="DOWNLOADS")
    parser.add_argument("--out", type=Path, required=True, help="the folder for the studies")
    parser.add_argument("--studies", nargs="+", choices=SETS, default=list(SETS))
    options = parser.parse_args(arguments)
    options.out.mkdir(parents=True, exist_ok=True)
    status = 0
    for name in options.studies:
        download, study = options.downloads / name, options.out / name
        try:
            if study.exists():
                print(f"{name}: left as it is; remove {study} to build it again")
            elif download.is_dir():
                build(name, download, study)
            else:
                raise GazecastError(f"unpack {SETS[name].address} into {download}")
            print(f"{name}: {counts(name, study)}")
        except GazecastError as error:
            print(f"{name}: {error}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
