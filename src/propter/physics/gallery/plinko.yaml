description: A ball drops through the middle hole, and past two obstacles.
arena: plinko
target: ball
balls:
  ball: {position: [350, 625]}
obstacles:
  triangle: {position: [335, 440], sides: 3, radius: 50}
  pentagon: {position: [170, 300], sides: 5, radius: 50, angle: 10}
