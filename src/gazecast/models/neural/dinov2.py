"""The frozen backbone of `neural-large`: DINOv2-small (Oquab et al. 2023) on ONNX Runtime.

The package holds its graph (`recipes/dinov2_graphs.py`); the weights come from the model hub.
"""

import math
import threading
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from gazecast.arrays import Array, Image
from gazecast.errors import GazecastError
from gazecast.models.neural.graph import CPU, gpu_providers, open_session
from gazecast.models.neural.linear_layers import linear_layers
from gazecast.models.neural.sizing import input_shape

HUB_NAME = "facebook/dinov2-small"
HUB_REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
WEIGHTS_FILE = "model.safetensors"
PATCH_PX = 14
LAYERS = (3, 6, 8, 10, 12)
CHANNELS_A_LAYER = 384
IMAGENET_MEAN = (123.675, 116.28, 103.53)
IMAGENET_STD = (58.395, 57.12, 57.375)

_LOADING = threading.Lock()


class Backbone:
    """On one CPU thread a call; or on a GPU where ONNX Runtime has one, and then in 32 bits."""

    def __init__(self, weights: dict[str, Array], in_8_bits: bool) -> None:
        gpus = gpu_providers()
        in_8_bits = in_8_bits and not gpus
        needed = {
            name: values
            for name, values in weights.items()
            if ".norm" in name or name.endswith("projection.weight")
        }
        for depth in range(LAYERS[-1]):
            needed.update(linear_layers(weights, f"encoder.layer.{depth}", in_8_bits))
        self._session = open_session(graph_path(in_8_bits).read_bytes(), [*gpus, CPU], needed)
        first, *rest = weights["embeddings.position_embeddings"][0]
        self._class_token = weights["embeddings.cls_token"][0] + first
        self._learned_positions = rest + weights["embeddings.patch_embeddings.projection.bias"]
        self._positions = lru_cache(maxsize=8)(self._stretched_positions)

    def tokens(self, image: Image, pixels: int) -> Array:
        """Rows x columns x channels: each patch's standardised state after each of `LAYERS`.

        The picture is seen at an area of about `pixels`.
        """
        height, width = input_shape(image.shape, pixels, PATCH_PX)
        rows, columns = height // PATCH_PX, width // PATCH_PX
        interpolation = cv2.INTER_AREA if width <= image.shape[1] else cv2.INTER_CUBIC
        resized = cv2.resize(image, (width, height), interpolation=interpolation)
        tiles = resized.reshape(rows, PATCH_PX, columns, PATCH_PX, 3).transpose(0, 2, 4, 1, 3)
        mean, std = np.array([IMAGENET_MEAN, IMAGENET_STD], np.float32).repeat(PATCH_PX**2, axis=1)
        # The class token goes first, as a patch with no pixels.
        patches = np.zeros((1, 1 + rows * columns, len(mean)), np.float32)
        patches[0, 1:] = (tiles.reshape(rows * columns, -1) - mean) / std
        feed = {"patches": patches, "positions": self._positions(rows, columns)}
        tokens: Array = self._session.run(None, feed)[0]
        return tokens[0, 1:].reshape(rows, columns, -1)

    def _stretched_positions(self, rows: int, columns: int) -> Array:
        side = math.isqrt(len(self._learned_positions))
        down, across = (
            cv2.resize(np.eye(side, dtype=np.float32), (side, count), interpolation=cv2.INTER_CUBIC)
            for count in (rows, columns)
        )
        stretched = np.tensordot(down, across @ self._learned_positions.reshape(side, side, -1), 1)
        return np.concatenate([self._class_token, stretched.reshape(rows * columns, -1)])[None]


def graph_path(in_8_bits: bool) -> Path:
    """Where the package keeps the graph without its weights."""
    return Path(__file__).with_name(f"dinov2-{'int8' if in_8_bits else 'float32'}.onnx")


def load_backbone(source: str = HUB_NAME, *, in_8_bits: bool = True) -> Backbone:
    """The backbone from a folder or the model hub. Models share it."""
    with _LOADING:
        return _load(source, in_8_bits)


@lru_cache(maxsize=2)
def _load(source: str, in_8_bits: bool) -> Backbone:
    path = weights_path(source)
    try:
        return Backbone(load_file(path), in_8_bits)
    except Exception as error:  # The weights' reader and ONNX Runtime share no narrower base.
        raise GazecastError(
            f"{path} does not hold the weights of {HUB_NAME}, which neural-large is built on"
        ) from error


def weights_path(source: str) -> Path:
    """The weights in a folder, or in the cache of the hub's client, which shows its progress."""
    if source != HUB_NAME and Path(source).is_dir():
        return Path(source, WEIGHTS_FILE)
    revision = HUB_REVISION if source == HUB_NAME else None
    try:
        return Path(hf_hub_download(source, WEIGHTS_FILE, revision=revision))
    except Exception as error:  # Nor do the errors of the hub's client.
        raise GazecastError(
            f"could not get the backbone of neural-large from '{source}'. Connect to the internet "
            f"once, or copy {WEIGHTS_FILE} from huggingface.co/{HUB_NAME} into a folder and set "
            "backbone to that folder"
        ) from error
