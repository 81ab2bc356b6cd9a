description: A knocks B through the exit. D would have done so a moment later.
target: B
balls:
  A: {position: [850, 440], velocity: [-250, -50]}
  D: {position: [1050, 120], velocity: [-250, 50]}
  B: {position: [140, 300]}
