description: A knocks a box out of B's way, and never touches B.
target: B
balls:
  A: {position: [840, 120], velocity: [-330, 70]}
  B: {position: [900, 300], velocity: [-190, 0]}
boxes:
  box: {position: [220, 300]}
