description: D would have knocked B off course, but A knocks D off course first.
target: B
balls:
  A: {position: [840, 460], velocity: [-320, -50]}
  D: {position: [340, 490], velocity: [40, -90]}
  B: {position: [900, 300], velocity: [-190, 0]}
