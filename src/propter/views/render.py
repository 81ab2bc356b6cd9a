"""`render`: scenes as diagrams or video."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from propter._io.files import Location, check_output, replacing
from propter._support import defaults, progress
from propter._support.arguments import Pairs, checked
from propter._support.errors import InputError, require_between
from propter.core.measuring import MOST_NOISE, require_candidates
from propter.explanation.explain import explain
from propter.physics.reading import SceneSource, load_scenes
from propter.physics.storyboard import storyboard
from propter.physics.trimming import dressed, trimmed
from propter.physics.world import SceneWorld, worlds_of

VIDEO_FORMATS = (".mp4", ".webm", ".gif")
PLACEHOLDER = "{scene}"
_MOST_PANELS = 100
_MOST_FAN = 500


def _subjects(
    worlds: Sequence[SceneWorld], without: str | None, seed: int
) -> tuple[list[str | None], list[str]]:
    """Whom each diagram leaves out, and its caption: by default, the top cause and its sentence."""
    names = []
    captions = []
    for each in explain(worlds, seed=seed):
        cause = next((cause for cause in each.causes if without in (None, cause.candidate)), None)
        names.append(cause.candidate if cause else None)
        sentence = cause.sentence if cause and without else each.sentence
        captions.append(f"{each.title}: {sentence}" if len(worlds) > 1 else sentence)
    return names, captions


@checked
def render(
    scenes: SceneSource,
    output: Location,
    *,
    scene: str | Iterable[str] | None = None,
    without: str | None = None,
    plain: bool = False,
    trim: bool = False,
    colour: Pairs = (),
    name: Pairs = (),
    noise: float | None = None,
    fan: int = defaults.FAN,
    seed: int = 0,
    force: bool = False,
) -> list[Path]:
    """Draw scenes as diagrams, or as video at true speed.

    Parameters
    ----------
    scenes, scene
        As for `load_scenes`.
    output
        An .svg, .png, .pdf, .mp4, .webm or .gif. `{scene}` in the name gives each scene its own
        file; otherwise they share a grid, a PDF's pages, or one film.
    without
        Whose counterfactual to show. A diagram takes the top cause by default, and a video none.
    plain
        A diagram with no caption and no counterfactual.
    trim
        Cut a video to the action.
    colour, name
        By part, its colour, and what it is called and marked.
    noise, fan, seed
        The noisy samples that a diagram draws: their noise level, and their number.
    force
        Replace files that exist.

    Returns
    -------
    list of Path
        The files written.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     [path.name for path in render("launch", f"{folder}/launch.svg")]
    ['launch.svg']
    """
    require_between("`noise=`", noise or 0, 0, MOST_NOISE)
    require_between("`fan=`", fan, 0, _MOST_FAN)
    loaded = dressed(load_scenes(scenes, scene), colour, name)
    worlds = [world for each in loaded for world in worlds_of(each)]
    require_candidates(worlds, [without] if without else [], "`without=`")
    is_video = Path(output).suffix.lower() in VIDEO_FORMATS
    if is_video or plain:  # nothing then differs between a scene's targets
        worlds = list({world.name: world for world in reversed(worlds)}.values())[::-1]
    files: dict[Path, list[int]] = {}
    for index, world in enumerate(worlds):
        stem = re.sub(
            r"[^\w.-]|^\.", "_", world.name if is_video or plain else world.title
        )  # a scene's name must not pick the folder
        files.setdefault(Path(str(output).replace(PLACEHOLDER, stem)), []).append(index)
    if PLACEHOLDER in str(output) and len({str(path).lower() for path in files}) < len(worlds):
        raise InputError(f"{output}: two scenes would get the same file name. Rename one.")
    formats = (*defaults.PICTURE_FORMATS, *VIDEO_FORMATS)
    (extension,) = {check_output(path, formats, force) for path in files}
    if extension in (".png", ".svg") and max(map(len, files.values())) > _MOST_PANELS:
        raise InputError(
            f"{output}: a grid holds {_MOST_PANELS} scenes. Use a PDF, or {PLACEHOLDER}."
        )

    names = [without] * len(worlds)
    captions = [""] * len(worlds)
    if not (is_video or plain):
        names, captions = _subjects(worlds, without, seed)
    with progress.task("Rendering", len(files)) as task:
        for path, members in files.items():
            boards = [
                storyboard(worlds[i], names[i], noise, fan * (not is_video), seed) for i in members
            ]
            with replacing(path) as draft:
                if is_video:
                    from propter.views.video import write_video

                    write_video(list(map(trimmed, boards)) if trim else boards, draft)
                else:
                    from propter.views.diagram import diagram
                    from propter.views.figures import save_figures

                    texts = [captions[index] for index in members]
                    pages = (diagram([b], [t]) for b, t in zip(boards, texts, strict=True))
                    save_figures(pages if extension == ".pdf" else [diagram(boards, texts)], draft)
            task.done += 1
    return list(files)
