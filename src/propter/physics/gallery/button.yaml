description: A presses the button that opens the door for B.
arena: door
target: B
balls:
  A: {position: [840, 480], velocity: [-280, 0]}
  B: {position: [1150, 300], velocity: [-170, 0]}
