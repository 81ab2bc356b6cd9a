description: A and D hit B together, and either would have been enough.
target: B
balls:
  A: {position: [860, 500], velocity: [-240, -54]}
  D: {position: [860, 100], velocity: [-240, 54]}
  B: {position: [90, 300]}
