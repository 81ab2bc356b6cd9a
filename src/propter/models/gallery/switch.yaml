description: Switching. The train arrives by either track.
effect: arrived
variables:
  flipped: {value: 1, label: the engineer flipped the switch}
  left: {equation: not flipped, label: the train took the left track}
  right: {equation: flipped, label: the train took the right track}
  arrived: {equation: left or right, label: the train arrived, pronoun: it}
