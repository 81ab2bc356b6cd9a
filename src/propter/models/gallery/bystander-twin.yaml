description: The causal model of the bystander scene.
effect: through
variables:
  A: {value: 1, label: A rolled in}
  D: {value: 1, label: D rolled in}
  A_hits: A
  through: {equation: A_hits, label: B went through the exit}
