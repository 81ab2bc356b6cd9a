arena: table
target: vase
balls:
  ball: {position: [330,138], radius: 20, velocity: [600,0], damping: 1, mass: 6, delay: 120, label: the ball}
boxes:
  vase: {position: [525,148], size: [30,60], mass: 1, label: the vase}
  book: {position: [270,138], size: [30,40], label: the book}
