import propter
from propter._support.defaults import PLOTTED_FORMATS
from propter.cli.model_options import Effect, Evidence, Interventional, Measures, ModelFile
from propter.cli.options import PRINT, Output, Seed
from propter.cli.study_options import USUAL, Responses, StudyOptions


def score(
    models: ModelFile,
    ratings: Responses,
    /,
    *,
    measure: Measures = None,
    interventional: Interventional = False,
    effect: Effect = None,
    evidence: Evidence = (),
    seed: Seed = 0,
    study: StudyOptions = USUAL,
    output: Output = PRINT,
) -> None:
    """Score measures of pertinence against people's ratings of causes."""
    output.deliver(
        lambda: propter.score(
            models,
            ratings,
            measure=measure or "all",
            interventional=interventional,
            effect=effect,
            evidence=evidence,
            seed=seed,
            **study.keywords(),
        ),
        PLOTTED_FORMATS,
    )
