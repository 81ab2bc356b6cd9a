description: Omission. Neither watered the plant, but only the gardener was expected to.
effect: died
variables:
  gardener: {value: 0, prior: 0.95, label: the gardener watered the plant}
  queen: {value: 0, prior: 0.001, label: the queen watered the plant}
  died: {equation: not gardener and not queen, label: the plant died}
