name: paper
description: The full model of Beller, Bennett and Gerstenberg (2020), at its published parameters.
lexicon: paper
method: grid
rule: power
depth: 2
optimality: 1.5
noise: 0.9
parameters: {rho: 0.5, sigma: 0.4}
# Sums over the study's 32 scenes, from 200,000 samples of each counterfactual.
context:
- {caused: 11.4114, enabled: 20.6607, affected: 22.0000, no_difference: 8.6697}
- {caused: 6.7431, enabled: 9.2168, affected: 7.3144, no_difference: 8.7257}
