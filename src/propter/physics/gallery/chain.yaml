description: A knocks the resting D into the resting B, which goes through.
target: B
balls:
  A: {position: [860, 300], velocity: [-260, 0]}
  D: {position: [560, 300]}
  B: {position: [300, 300]}
