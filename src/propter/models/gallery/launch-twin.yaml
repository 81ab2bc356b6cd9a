description: The causal model of the launch scene.
effect: through
variables:
  A: {value: 1, label: A rolled in}
  A_hits: A
  through: {equation: A_hits, label: B went through the exit}
