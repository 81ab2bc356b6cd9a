name: journal
description: The model of Beller and Gerstenberg (2025), at its published parameters.
lexicon: journal
rule: exponential
context_of: rated
optimality: 40.18
noise: 1.0
parameters: {sigma: 0.65, nu: 0.247}
# Sums over the study's 30 scenes, from 200,000 samples of each counterfactual.
context:
- {caused: 13.3463, enabled: 20.8380, affected: 26.0000, no_difference: 5.2750}
- {caused: 8.4039, enabled: 7.4359, affected: 7.0346, no_difference: 7.1256}
