name: enabled-excludes-how
description: The paper's variant in which "enabled" is false of a how-cause.
lexicon: enabled-excludes-how
method: grid
optimality: 1.5
noise: 1.0
parameters: {rho: 0.6, sigma: 0.5}
# Sums over the study's 32 scenes, from 200,000 samples of each counterfactual.
context:
- {caused: 11.9181, enabled: 4.0000, affected: 22.0000, no_difference: 8.0648}
- {caused: 9.5831, enabled: 4.0000, affected: 10.0256, no_difference: 8.3912}
