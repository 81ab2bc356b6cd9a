description: Cause and condition. A fire needs both, and only the unusual one gets mentioned.
effect: fire
variables:
  oxygen: {value: 1, prior: 0.999, label: the air held oxygen}
  match: {value: 1, prior: 0.05, label: a camper dropped a match}
  fire: {equation: match and oxygen, label: the forest burned}
