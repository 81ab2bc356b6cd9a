description: The causal model of the chain scene.
effect: through
variables:
  A: {value: 1, label: A rolled in}
  D: {value: 1, prior: 0.95, label: D stood in between}
  A_hits_D: A and D
  D_hits_B: A_hits_D
  A_hits_B: A and not D
  through: {equation: D_hits_B or A_hits_B, label: B went through the exit}
