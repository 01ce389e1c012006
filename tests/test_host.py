"""A program that uses gazecast finds its process as it left it."""

import os
import subprocess
import sys
from pathlib import Path

import pillow_heif
import pytest
from PIL import Image

from gazecast.media.encoding import Encoding
from gazecast.media.video_writer import write_video

from scenes import photo, write_study

PROGRAM = """
import csv, locale, logging, os, random, signal, sys, warnings

# What the libraries do to a process on their own import is not gazecast's doing.
import av, charset_normalizer, cv2, numba, numpy, PIL.Image, polars, threadpoolctl
PIL.Image.init()

def state():
    return {
        "size guard": PIL.Image.MAX_IMAGE_PIXELS,
        "picture formats": sorted(PIL.Image.registered_extensions()) + sorted(PIL.Image.OPEN),
        "warnings": list(warnings.filters),
        "environment": dict(os.environ),
        "logging": (logging.root.level, list(logging.root.handlers), logging.root.manager.disable),
        "FFmpeg's logging": av.logging.get_level(),
        "OpenCV": (cv2.getNumThreads(), cv2.utils.logging.getLogLevel()),
        "BLAS": {pool["num_threads"] for pool in threadpoolctl.threadpool_info()},
        "NumPy": (numpy.geterr(), numpy.get_printoptions(), numpy.random.get_state()[1].tolist()),
        "Polars": polars.Config.state(),
        "Python": (random.getstate(), csv.field_size_limit(), locale.setlocale(locale.LC_ALL)),
        "process": (os.getcwd(), list(sys.path), sys.stdout, signal.getsignal(signal.SIGINT)),
    }

# The one exception: nothing else stops ONNX Runtime from reporting usage.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
before = state()
import gazecast
gazecast.demo(out="demo")
gazecast.crop("photo.heic", aspect=(1, 1), out="square.jpg")
gazecast.import_study("lab/fixations.csv", out="imported")
gazecast.evaluate("imported", models=["gamma"], out="scores")
after = state()
assert before == after, [name for name in before if before[name] != after[name]]
"""


def test_nothing_that_the_whole_process_shares_is_changed(tmp_path):
    pillow_heif.from_pillow(Image.fromarray(photo())).save(tmp_path / "photo.heic")
    write_study(tmp_path / "lab", stills=3)
    command = [sys.executable, "-c", PROGRAM]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert not done.returncode, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_writing_av1_takes_no_real_time_priority(tmp_path):
    """Its encoder would, when the tests run as root."""
    before = os.sched_getscheduler(0)
    with write_video(tmp_path / "a.mp4", fps=10, encoding=Encoding("av1")) as write:
        write(photo(), 0)
        threads = [int(entry.name) for entry in Path("/proc/self/task").iterdir()]
        assert {os.sched_getscheduler(thread) for thread in threads} == {before}
