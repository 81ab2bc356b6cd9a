description: The causal model of the preemption scene.
effect: through
variables:
  A: {value: 1, label: A rolled in}
  D: {value: 1, label: D rolled in}
  A_hits: A
  D_hits: D and not A_hits
  through: {equation: A_hits or D_hits, label: B went through the exit}
