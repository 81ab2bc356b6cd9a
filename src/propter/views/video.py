"""MP4, WebM and GIF, at true speed."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import ImageColor

from propter._support import progress
from propter._support.extras import require_extra
from propter.physics.storyboard import Storyboard
from propter.views import style
from propter.views.frames import Pixels, frame_size, frame_steps, frames

_CODECS = {
    ".mp4": ("libx264", "yuv420p", {"preset": "veryfast", "crf": "17"}),
    ".webm": (
        "libvpx",
        "yuv420p",
        {"deadline": "realtime", "cpu-used": "8", "crf": "6", "b": "4M"},
    ),
    ".gif": ("gif", "pal8", {}),
}
_FASTEST = 60  # frames a second
_FASTEST_GIF = 50  # whose delays are in hundredths
_GIF_COLOURS = 254
_BT601 = 6  # the matrix that the conversion from RGB uses; untagged, players guess by size


@cache
def _palette(own_fills: frozenset[str]) -> tuple[Pixels, Pixels]:
    """ARGB colours (each fill, shading to paper and ink), and each 15-bit colour's nearest."""
    named = [style.INK, *sorted(own_fills)][: _GIF_COLOURS // 4]
    fills = np.array([ImageColor.getrgb(each) for each in named], float)
    ends = np.array([ImageColor.getrgb(each) for each in (style.PAPER, style.INK)], float)
    shares = np.linspace(0, 1, min(11, _GIF_COLOURS // (2 * len(fills))))[:, None, None, None]
    colours = np.unique((fills + shares * (ends[:, None] - fills)).reshape(-1, 3).round(), axis=0)
    cube = np.indices((32, 32, 32)).reshape(3, -1).T * (255 / 31)
    nearest = (np.square(colours).sum(axis=1) - 2 * cube @ colours.T).argmin(axis=1)
    table = np.zeros((256, 4), np.uint8)  # the unused entries are clear, which lets frames be diffs
    table[: len(colours)] = np.column_stack([np.full(len(colours), 255), colours])
    return table, nearest.astype(np.uint8).reshape(32, 32, 32)


def write_video(boards: Sequence[Storyboard], path: Path) -> None:
    """The scenes one after another."""
    require_extra("video", "Writing video", "av")
    import av

    codec, pixel_format, options = _CODECS[path.suffix.lower()]
    sizes = [frame_size(board) for board in boards]
    size = max(width for width, _ in sizes), max(height for _, height in sizes)
    indexed = np.zeros(size[::-1], np.uint8)
    rate = min(
        max(board.scene.rate for board in boards), _FASTEST_GIF if codec == "gif" else _FASTEST
    )
    total = sum(len(frame_steps(board, rate)) for board in boards)
    fills = frozenset(
        own.fill for board in boards for own in style.sprites(board.scene, board.target)
    )
    muxing = {"movflags": "+faststart"} if codec == "libx264" else {}
    with (
        av.open(str(path), "w", options=muxing) as file,
        progress.task("Drawing frames", total) as task,
    ):
        stream: Any = file.add_stream(codec, rate=rate, options=options)
        stream.width, stream.height = size
        stream.pix_fmt = pixel_format
        if codec != "gif":
            stream.codec_context.colorspace = _BT601
            stream.codec_context.thread_type = "FRAME"
        for board in boards:
            for pixels, changed in frames(board, size, rate):
                if codec == "gif":
                    table, nearest = _palette(fills)
                    for window in changed:
                        indexed[window] = nearest[tuple(np.moveaxis(pixels[window] >> 3, -1, 0))]
                    frame = av.VideoFrame.from_ndarray((indexed, table), format="pal8")  # type: ignore[arg-type]
                else:
                    frame = av.VideoFrame.from_numpy_buffer(pixels, format="rgb24")
                frame.pts = task.done
                file.mux(stream.encode(frame))
                task.done += 1
        file.mux(stream.encode())
