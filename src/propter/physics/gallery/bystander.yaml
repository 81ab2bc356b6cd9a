description: A knocks B through the exit while D rolls by and touches nothing.
target: B
balls:
  A: {position: [860, 300], velocity: [-240, 0]}
  D: {position: [900, 500], velocity: [-130, 0]}
  B: {position: [440, 300]}
