"""Video frames, drawn to a fraction of a pixel so that motion is smooth."""

import math
from collections.abc import Iterator
from functools import lru_cache, reduce

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw, ImageFont

from propter.physics.storyboard import Storyboard
from propter.views.style import INK, Sprite, sprites, text_size

Pixels = NDArray[np.uint8]
Plane = NDArray[np.float32]
Window = tuple[slice, slice]
_LONGEST_SIDE = 1600
_OUTLINE = 1.5
_GHOST_OPACITY = 0.3
_SUBPIXELS = 4


def frame_size(board: Storyboard) -> tuple[int, int]:
    """A pixel is a scene px unless that is too large. H.264 needs even sides."""
    left, bottom, right, top = board.bounds
    scale = min(1.0, _LONGEST_SIDE / max(right - left, top - bottom))
    return 2 * math.ceil((right - left) * scale / 2), 2 * math.ceil((top - bottom) * scale / 2)


@lru_cache(maxsize=256)
def _lettering(text: str, size: float) -> NDArray[np.float32]:
    """Coverage at `_SUBPIXELS` times the resolution, padded so that it can be shifted."""
    points = max(1, size * _SUBPIXELS)
    if text.isascii():  # Pillow's own font then spares the time that importing Matplotlib takes
        font = ImageFont.load_default(points)
    else:
        from propter.views.fonts import font_for

        font = ImageFont.truetype(font_for(text), points)
    width = _SUBPIXELS * (math.ceil(font.getlength(text) / _SUBPIXELS) + 3)
    height = _SUBPIXELS * (math.ceil(1.3 * size) + 3)
    image = Image.new("L", (width, height))
    ImageDraw.Draw(image).text((width / 2, height / 2), text, 255, font, anchor="mm")
    return np.asarray(image, np.float32) / np.float32(255)


@lru_cache(maxsize=4096)
def _shifted(text: str, size: float, right: int, down: int) -> NDArray[np.float32]:
    fine = np.roll(_lettering(text, size), (down, right), axis=(0, 1))
    return np.asarray(
        fine.reshape(len(fine) // _SUBPIXELS, _SUBPIXELS, -1, _SUBPIXELS).mean(axis=(1, 3))
    )


def _depth_within(corners: Plane, x: Plane, y: Plane) -> Plane:
    """How far each point lies inside the nearest edge."""
    edges = np.roll(corners, -1, axis=0) - corners
    edges /= np.linalg.norm(edges, axis=1, keepdims=True)
    depths = (
        (y - cy) * dx - (x - cx) * dy for (cx, cy), (dx, dy) in zip(corners, edges, strict=True)
    )
    return np.asarray(reduce(np.minimum, depths))


class _Canvas:
    def __init__(self, board: Storyboard, size: tuple[int, int]) -> None:
        self.left, bottom, right, self.top = board.bounds
        self.scale = min(size[0] / (right - self.left), size[1] / (self.top - bottom))
        self.pixels: Pixels = np.full((size[1], size[0], 3), 255, np.uint8)
        self.touched: list[Window] = []

    def _window(self, x: int, y: int, width: int, height: int) -> Window | None:
        rows = slice(max(y, 0), min(y + height, self.pixels.shape[0]))
        columns = slice(max(x, 0), min(x + width, self.pixels.shape[1]))
        if rows.start >= rows.stop or columns.start >= columns.stop:
            return None
        self.touched.append((rows, columns))
        return rows, columns

    def _blend(self, window: Window, *layers: tuple[NDArray[np.float32], str]) -> None:
        for channel in range(3):
            plane = self.pixels[(*window, channel)].astype(np.float32)
            for coverage, colour in layers:
                plane += (ImageColor.getrgb(colour)[channel] - plane) * coverage
            self.pixels[(*window, channel)] = plane + 0.5

    def draw(self, sprite: Sprite, x: float, y: float, angle: float, opacity: float = 1.0) -> None:
        x = (x - self.left) * self.scale
        y = (self.top - y) * self.scale
        half_x = sprite.half_width * self.scale
        half_y = sprite.half_height * self.scale
        cos = math.cos(angle)
        sin = math.sin(angle)
        corners = np.array(sprite.corners, np.float32).reshape(-1, 2) * np.float32(self.scale)
        if len(corners):
            half_x, half_y = np.abs(corners).max(axis=0).tolist()
        reach_x = abs(cos) * half_x + abs(sin) * half_y + 1
        reach_y = abs(sin) * half_x + abs(cos) * half_y + 1
        window = self._window(
            math.floor(x - reach_x),
            math.floor(y - reach_y),
            int(2 * reach_x) + 2,
            int(2 * reach_y) + 2,
        )
        if window is None:
            return
        rows, columns = window
        dx = np.arange(columns.start, columns.stop, dtype=np.float32) + np.float32(0.5 - x)
        dy = np.float32(y - 0.5) - np.arange(rows.start, rows.stop, dtype=np.float32)[:, None]
        if sprite.is_disc:
            depth = half_x - np.sqrt(dx * dx + dy * dy)
        elif len(corners):
            depth = _depth_within(corners, dx * cos + dy * sin, dy * cos - dx * sin)
        else:
            depth = np.minimum(
                half_x - np.abs(dx * cos + dy * sin), half_y - np.abs(dy * cos - dx * sin)
            )
        whole = np.clip(depth + 0.5, 0, 1)
        if not sprite.text:
            self._blend(window, (whole * opacity, sprite.fill))
            return
        inner = np.clip(depth + 0.5 - _OUTLINE, 0, 1)
        self._blend(window, (whole * opacity, sprite.fill), ((whole - inner) * opacity, INK))
        self._letter(sprite, x, y, opacity)

    def _letter(self, sprite: Sprite, x: float, y: float, opacity: float) -> None:
        size = text_size(sprite) * self.scale
        height, width = (side / _SUBPIXELS for side in _lettering(sprite.text, size).shape)
        left, right = divmod(round((x - width / 2) * _SUBPIXELS), _SUBPIXELS)
        top, down = divmod(round((y - height / 2) * _SUBPIXELS), _SUBPIXELS)
        window = self._window(left, top, int(width), int(height))
        if window:
            rows, columns = window
            coverage = _shifted(sprite.text, size, right, down)
            visible = coverage[
                rows.start - top : rows.stop - top, columns.start - left : columns.stop - left
            ]
            self._blend(window, (visible * opacity, sprite.ink))


def frame_steps(board: Storyboard, rate: int) -> list[int]:
    """The step that each frame shows, at so many frames a second."""
    count = board.steps * rate // board.scene.rate + 1
    return [frame * board.scene.rate // rate for frame in range(count)]


def frames(
    board: Storyboard, size: tuple[int, int], rate: int
) -> Iterator[tuple[Pixels, list[Window]]]:
    """Each frame, and where it differs from the last. The same array is drawn on each time."""
    canvas = _Canvas(board, size)
    actual = board.actual.paths
    other = board.counterfactual
    takes = [board.actual, other] if other else [board.actual]
    moving = []
    for sprite in sprites(board.scene, board.target):
        paths = [take.paths[sprite.name] for take in takes if sprite.name in take.paths]
        if sprite.name in board.scene.bodies or any(np.ptp(path, axis=0).any() for path in paths):
            moving.append(sprite)
        else:
            canvas.draw(sprite, sprite.x, sprite.y, math.atan2(sprite.sin, sprite.cos))
    background = canvas.pixels.copy()
    stale = [(slice(None), slice(None))]
    ghosts = other.paths if other else {}
    for frame in frame_steps(board, rate):
        for window in stale:
            canvas.pixels[window] = background[window]
        canvas.touched = []
        for sprite in moving:
            ghost = ghosts.get(sprite.name)
            if ghost is not None and np.abs(ghost[frame] - actual[sprite.name][frame]).max() > 0.5:
                x, y, angle = ghost[frame].tolist()
                canvas.draw(sprite, x, y, angle, _GHOST_OPACITY)
        for sprite in moving:
            canvas.draw(sprite, *actual[sprite.name][frame].tolist())
        yield canvas.pixels, [*stale, *canvas.touched]
        stale = canvas.touched
