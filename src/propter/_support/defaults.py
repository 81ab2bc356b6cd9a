"""Defaults that the command line shows without loading the library."""

NOISE = 0.9
SAMPLES = 1000
SPEAKER = "default"
EXAMPLE = "preemption"
FAN = 30
DESIGNS = 10
DESIGN_SECONDS = 25.0
BOOTSTRAP = 200
PEOPLE = 50
DATAPIPE = "https://pipe.jspsych.org"
CAUSE_LIMIT = 1000

TABLE_FORMATS = (".csv", ".tsv", ".parquet", ".xlsx", ".json")
PICTURE_FORMATS = (".svg", ".pdf", ".png")
PLOTTED_FORMATS = (*TABLE_FORMATS, *PICTURE_FORMATS)
COMPARISON_FORMATS = (*PLOTTED_FORMATS, ".md")
FIT_FORMATS = (*COMPARISON_FORMATS, ".yaml", ".yml")
EXPLANATION_FORMATS = (*PLOTTED_FORMATS, ".html")
DESIGN_FORMATS = (".yaml", ".yml", ".json")
