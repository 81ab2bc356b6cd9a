target: B
balls:
  B: {position: [700,300], velocity: [-1,0]}
  A: {position: [500,300]}
