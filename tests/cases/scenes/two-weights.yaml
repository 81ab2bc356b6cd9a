arena: table
target: plank
boxes:
  plank: {position: [565,128], size: [200,20], label: the plank}
  w1: {position: [485,158], size: [36,40], mass: 6, label: the red weight}
  w2: {position: [525,158], size: [36,40], mass: 6, label: the blue weight}
