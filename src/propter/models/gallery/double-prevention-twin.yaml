description: The causal model of the double-prevention scene.
effect: through
variables:
  A: {value: 1, label: A rolled in}
  D: {value: 1, label: D rolled in}
  B_rolls: {equation: 'true'}
  A_hits_D: A and D
  D_hits_B: D and not A_hits_D
  through: {equation: B_rolls and not D_hits_B, label: B went through the exit}
