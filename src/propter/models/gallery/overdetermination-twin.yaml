description: The causal model of the overdetermination scene.
effect: through
variables:
  A: {value: 1, label: A rolled in}
  D: {value: 1, label: D rolled in}
  A_hits: A
  D_hits: D
  through: {equation: A_hits or D_hits, label: B went through the exit}
