"""The model file: a zip of NumPy arrays and one JSON header. Nothing in it is ever executed."""

import zipfile
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np

from gazecast.arrays import Array
from gazecast.errors import GazecastError
from gazecast.files import atomic_path
from gazecast.limits import MAX_MODEL_BYTES
from gazecast.media.fingerprint import FINGERPRINT_BYTES, Fingerprint
from gazecast.models.calibration import Calibration

FORMAT_VERSION = 2
"""Version 1 kept in code what a network's file now states, so its readers would misread these."""
SUFFIX = ".gazecast"
CUSTOM_PREFIX = "custom:"
"""Before a class's name, in the file of a user's own model."""
_HEADER = "header.json"
_FINGERPRINTS = "trained_on"
_LARGEST_DEFLATED_SHARE = 0.85


@dataclass(frozen=True, eq=False)
class TrainedOn:
    """Which studies a model learned from, and each stimulus by its content."""

    studies: tuple[str, ...] = ()
    fingerprints: Array = field(
        default_factory=lambda: np.zeros((0, FINGERPRINT_BYTES), np.uint8), repr=False
    )

    def __contains__(self, fingerprint: Fingerprint) -> bool:
        return fingerprint.is_among(self.fingerprints)

    def __or__(self, other: TrainedOn) -> TrainedOn:
        fingerprints = np.unique(np.concatenate([self.fingerprints, other.fingerprints]), axis=0)
        return TrainedOn(tuple(dict.fromkeys(self.studies + other.studies)), fingerprints)


@dataclass(frozen=True)
class ModelHeader:
    """Everything in a model file but its arrays."""

    method: str
    settings: dict[str, object]
    still: Calibration
    video: Calibration
    studies: tuple[str, ...]
    format_version: int = FORMAT_VERSION


@dataclass(frozen=True)
class _Version:
    format_version: int


def write_model_file(
    path: Path, header: ModelHeader, fingerprints: Array, arrays: dict[str, Array]
) -> None:
    """Write the file; the same model always gives the same bytes."""
    with (
        atomic_path(path) as partial,
        zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        with archive.open(_HEADER, "w") as member:
            member.write(msgspec.json.format(msgspec.json.encode(header)))
        for name, array in {**arrays, _FINGERPRINTS: fingerprints}.items():
            entry = zipfile.ZipInfo(f"{name}.npy")
            entry.compress_type = _compression_for(np.asarray(array))
            with archive.open(entry, "w", force_zip64=True) as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def _compression_for(array: Array) -> int:
    """A network's weights hardly shrink, and inflating them takes longer than a prediction."""
    content = array.tobytes()
    shrinks = len(zlib.compress(content, 1)) < _LARGEST_DEFLATED_SHARE * len(content)
    return zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED


def read_model_file(path: Path) -> tuple[ModelHeader, TrainedOn, dict[str, Array]]:
    """The header, what the model was trained on, and its arrays."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_MODEL_BYTES:
                raise GazecastError(f"{path}: past the limit of {MAX_MODEL_BYTES >> 30} GB")
            text = archive.read(_HEADER)
            version = msgspec.json.decode(text, type=_Version).format_version
            if version > FORMAT_VERSION:
                raise GazecastError(f"{path}: has format version {version}; upgrade gazecast")
            header = msgspec.json.decode(text, type=ModelHeader)
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                for name in archive.namelist()
                if name != _HEADER
            }
        fingerprints = arrays.pop(_FINGERPRINTS).astype(np.uint8).reshape(-1, FINGERPRINT_BYTES)
    except GazecastError:
        raise
    except OSError as error:
        raise GazecastError(f"{path}: {error.strerror or error}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        msgspec.MsgspecError,
        KeyError,
        ValueError,
        EOFError,
        MemoryError,
        RuntimeError,
    ) as error:
        raise GazecastError(f"{path}: not a gazecast model file, or damaged ({error})") from None
    return header, TrainedOn(header.studies, fingerprints), arrays
