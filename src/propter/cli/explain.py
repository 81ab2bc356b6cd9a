import propter
from propter.cli.options import (
    PRINT,
    Output,
    Samples,
    SceneNames,
    Scenes,
    Seed,
    SpeakerName,
    WorkerCount,
)
from propter.defaults import EXAMPLE, SAMPLES, SPEAKER


def explain(
    scenes: Scenes = EXAMPLE,
    /,
    *,
    speaker: SpeakerName = SPEAKER,
    scene: SceneNames = None,
    samples: Samples = SAMPLES,
    seed: Seed = 0,
    workers: WorkerCount = None,
    output: Output = PRINT,
) -> None:
    """Say what made a difference, in the words that people would use, and why."""
    output.deliver(
        lambda: propter.explain(
            scenes, speaker=speaker, scene=scene, samples=samples, seed=seed, workers=workers
        )
    )
