arena: table
target: ball
balls:
  ball: {position: [530,138], radius: 20, velocity: [4,0], damping: 1, friction: 0, label: the ball}
