description: A ball rolls down a ramp, and knocks a wedge into the bin.
arena: empty
gravity: [0, -1000]
target: wedge
when: ends_in(target, bin)
balls:
  ball: {position: [110, 420], radius: 20, friction: 0.6, elasticity: 0.5, mass: 3, delay: 25}
polygons:
  wedge: {position: [440, 250], corners: [[0, 0], [50, 0], [0, 45]], friction: 0.4, damping: 1}
walls:
  ramp: {position: [180, 315], size: [260, 20], angle: -35, friction: 0.8, elasticity: 0.2}
  shelf: {position: [385, 240], size: [230, 20], friction: 0.8, elasticity: 0.2}
zones:
  bin: {position: [680, 60], size: [340, 80], effect: stop}
