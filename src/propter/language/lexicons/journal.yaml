description: The meanings of Beller and Gerstenberg (2025).
extends: paper
parameters:
  sigma: {value: 0.65}  # how true "caused" can be of something at rest, or of one cause among several
  nu: {value: 0.247}    # how true "made no difference" can be of a how-cause
words:
  caused:
    means: a_cause and (unique or sigma)
    gloss: It was needed or enough, shaped how things went, and acted alone.
  affected:
    means: decisive or how
    gloss: It was needed or enough, or shaped how things went.
  no_difference:
    means: not decisive and (not how or nu)
    gloss: It was neither needed nor enough, and shaped little.
