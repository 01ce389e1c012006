from fractions import Fraction

import av
import numpy as np
import pytest


@pytest.fixture
def cases(data):
    """Real files that stand for kinds of input."""
    if not (folder := data.parent / "cases" / "media").is_dir():
        pytest.skip("there are no cases beside the data")
    return folder


@pytest.fixture
def encode(tmp_path):
    """Writes frames in any format, without the code under test. `tags` go to the encoder."""

    def write(name, pictures, codec, layout, *, options=None, prepare=None, tags=None):
        with av.open(str(path := tmp_path / name), "w") as container:
            stream = container.add_stream(codec, rate=25, options=options)
            encoder = stream.codec_context
            encoder.height, encoder.width = pictures[0].shape[:2]
            encoder.pix_fmt = layout
            for tag, value in (tags or {}).items():
                setattr(encoder, tag, value)
            after = prepare(container, stream) if prepare else None
            for index, pixels in enumerate(pictures):
                given = {(3, 1): "rgb24", (3, 2): "rgb48le", (4, 1): "rgba"}
                frame = av.VideoFrame.from_ndarray(
                    np.ascontiguousarray(pixels), format=given[pixels.shape[2], pixels.itemsize]
                ).reformat(
                    format=layout,
                    dst_colorspace={1: "ITU709", 9: "BT2020"}.get(encoder.colorspace),
                    dst_color_range=encoder.color_range or 1,
                )
                frame.pts, frame.time_base = index, Fraction(1, 25)
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))
            if after:
                container.mux(after)
        return path

    return write
