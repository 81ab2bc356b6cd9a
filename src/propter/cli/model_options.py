"""The options of commands that read a causal model."""

from typing import Annotated, Literal

from cyclopts import Parameter

ModelFile = Annotated[
    str, Parameter(help="A model, a network, a fault tree, a scene, or a bundled example.")
]
Effect = Annotated[
    str | None, Parameter(help="NAME, NAME=VALUE or a formula; the model's by default.")
]
Evidence = Annotated[
    tuple[str, ...], Parameter(help="NAME=VALUE, as observed. Repeatable.", show_default=False)
]
Entry = Annotated[str | None, Parameter(help="Which entry, in a file that holds several.")]
Definition = Annotated[
    Literal["halpern", "but-for", "active-route"], Parameter(help="The definition of a cause.")
]
Measures = Annotated[
    list[str] | None,
    Parameter(
        help="default, effect-size, stable-effect-size, necessity-sufficiency, responsibility, "
        "criticality-pivotality, shapley, likelihood, map, log-ratio, "
        "normalised-difference, simplicity, unexpectedness, birnbaum, fussell-vesely, "
        "risk-achievement, risk-reduction, or all. Repeatable."
    ),
]
Interventional = Annotated[bool, Parameter(help="Use P(E | do C) in place of P(E | C).")]
