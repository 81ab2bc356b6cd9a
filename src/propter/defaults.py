"""Defaults that the command line shows without loading the library."""

NOISE = 0.9
SAMPLES = 1000
SPEAKER = "default"
EXAMPLE = "preemption"
BOOTSTRAP = 200
CAUSE_LIMIT = 1000

TABLE_FORMATS = (".csv", ".tsv", ".parquet", ".xlsx", ".json")
FIT_FORMATS = (*TABLE_FORMATS, ".yaml", ".yml")
