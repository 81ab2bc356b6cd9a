name: no-pragmatics
description: The paper's softmax over meanings, with no listener in mind.
lexicon: no-pragmatics
method: grid
rule: exponential
depth: 0
optimality: 2.5
noise: 0.9
parameters: {rho: 0.1, sigma: 0.8}
