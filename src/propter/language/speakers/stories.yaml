name: stories
description: The default speaker for causal models, fitted to the word studies in `benchmark`.
lexicon: stories
rule: power
depth: 0
optimality: 2
parameters: {theta: 0.65, omega: 0.6}
free_noise: false
