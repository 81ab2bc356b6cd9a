description: The meanings of Beller and Gerstenberg (2025).
extends: paper
parameters:
  sigma: {value: 0.65}  # how true "caused" can be of something at rest, or of one cause among several
  nu: {value: 0.247}    # how true "made no difference" can be of a how-cause
words:
  caused:
    means: a_cause and (unique or sigma)
  affected:
    means: decisive or how
  no_difference:
    means: not decisive and (not how or nu)
