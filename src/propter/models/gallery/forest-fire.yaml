description: Overdetermination. A match and a lightning strike would each have been enough.
effect: fire
variables:
  match: {value: 1, label: a camper dropped a match}
  lightning: {value: 1, label: lightning struck a tree}
  fire: {equation: match or lightning, label: the forest burned}
