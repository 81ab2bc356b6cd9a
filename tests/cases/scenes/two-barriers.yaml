target: B
balls:
  B: {position: [750,300], velocity: [-250,0]}
obstacles:
  first: {position: [500,300], size: [20,200], label: the first barrier}
  second: {position: [250,300], size: [20,200], label: the second barrier}
