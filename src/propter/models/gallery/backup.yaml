description: Early preemption. The generator would have started had the mains failed.
effect: light
variables:
  mains: {value: 1, prior: 0.9, label: the mains supplied power}
  fuel: {value: 1, prior: 0.9, label: the generator had fuel}
  generator: {equation: fuel and not mains, label: the generator started}
  light: {equation: mains or generator, label: the lamp shone}
