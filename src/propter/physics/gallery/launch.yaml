description: A knocks the resting B through the exit.
target: B
balls:
  A: {position: [860, 300], velocity: [-240, 0]}
  B: {position: [440, 300]}
