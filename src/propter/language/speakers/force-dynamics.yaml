name: force-dynamics
description: The paper's foil. It picks the word for the configuration of forces, or else guesses.
lexicon: force-dynamics
rule: exponential
depth: 0
noise: 0
free_noise: false
optimality: 0.722
