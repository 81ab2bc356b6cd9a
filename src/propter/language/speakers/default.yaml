name: default
description: propter's own speaker, fitted to the word choices of Beller et al. (2020).
lexicon: default
for_models: stories
rule: exponential
noise: 1.0
free_noise: false  # it comes from counterfactual ratings of other scenes
optimality: 36.642
parameters: {rho: 0.319, sigma: 0.475}
# Sums over the study's 32 scenes, from 200,000 samples of each counterfactual.
context:
- {caused: 11.8353, enabled: 20.8380, affected: 22.0000, no_difference: 7.9164}
- {caused: 7.9359, enabled: 7.7624, affected: 7.1154, no_difference: 9.1862}
