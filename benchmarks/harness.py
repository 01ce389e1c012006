"""What every benchmark shares: the data, the yardstick, timers, and tables in the docs.

Import this before NumPy, so that it can hold the libraries to one thread.
"""

import os

_USER_ENVIRONMENT = dict(os.environ)
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

import compileall
import platform
import re
import statistics
import subprocess
import sys
import time
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from skimage import data as skimage_data
from tables import DOCS as DOCS
from tables import publish_table, publish_text

cv2.setNumThreads(1)

YARDSTICK_MS = 17.0
GAZECAST = str(Path(sys.executable).with_name("gazecast"))


def data_folder():
    """The folder of studies that GAZECAST_DATA names."""
    if "GAZECAST_DATA" not in os.environ:
        sys.exit("set GAZECAST_DATA to the folder that holds the studies")
    return Path(os.environ["GAZECAST_DATA"])


def photo(width=640, height=480):
    """A photograph that nothing was tuned to."""
    return cv2.resize(skimage_data.coffee(), (width, height), interpolation=cv2.INTER_CUBIC)


def median_ms(call, *, seconds=1.0, min_runs=3):
    """The warm median wall time of `call()`, as measured."""
    call()
    times, deadline = [], time.perf_counter() + seconds
    while len(times) < min_runs or time.perf_counter() < deadline:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


@cache
def product_ms():
    """This machine's time for a one-thread float32 1024 x 1024 matrix product."""
    matrix = np.random.default_rng(0).random((1024, 1024), np.float32)
    return median_ms(lambda: matrix @ matrix)


def on_yardstick(duration):
    """A measured duration, scaled to a machine whose matrix product takes 17 ms."""
    return duration * YARDSTICK_MS / product_ms()


def run_command(*arguments, program=(GAZECAST,)):
    """Run `gazecast ...` as a user would. Returns measured seconds and peak memory in MB."""
    seconds, _, megabytes = cost_of(*program, *arguments)
    return seconds, megabytes


def cost_of(*command):
    """A process's measured seconds, its seconds of CPU time, and its peak memory in MB."""
    _compile_as_pip_does()
    # A small go-between starts the command, which would otherwise inherit this process's peak.
    meter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    line = [sys.executable, "-c", meter, *map(str, command)]
    done = subprocess.run(
        line, env=_USER_ENVIRONMENT, stdout=subprocess.PIPE, text=True, check=True
    )
    seconds, cpu_s, peak = map(float, done.stdout.split())
    return seconds, cpu_s, peak / (2**20 if sys.platform == "darwin" else 2**10)


@cache
def _compile_as_pip_does():
    compileall.compile_dir(Path(find_spec("gazecast").origin).parent, quiet=1)


def publish(page, name, header, rows, note=""):
    """Print a table, and with --write put it in docs/`page`. Times also name the machine."""
    publish_table(page, name, header, rows, note)
    if page == "speed.md":
        publish_text(page, "machine", _machine())


def _machine():
    cpuinfo = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return (
        f"Measured on {found[1] if found else platform.machine()} with {os.cpu_count()} cores, "
        f"where that product last took {product_ms():.1f} ms."
    )
