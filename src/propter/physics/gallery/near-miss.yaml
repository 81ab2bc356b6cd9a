description: A knocks B toward the exit, and B just misses it.
target: B
balls:
  A: {position: [860, 289], velocity: [-240, 0]}
  B: {position: [440, 300]}
