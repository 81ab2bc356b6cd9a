description: B is heading for the exit until A, off the wall, knocks it away.
target: B
balls:
  A: {position: [840, 70], velocity: [-290, 50]}
  B: {position: [860, 300], velocity: [-220, 0]}
