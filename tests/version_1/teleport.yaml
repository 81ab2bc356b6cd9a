description: A knocks B into a teleport, which drops it in front of the exit.
target: B
balls:
  A: {position: [860, 120], velocity: [-240, 0]}
  B: {position: [600, 120]}
teleports:
  portal: {position: [330, 120], to: [220, 300]}
