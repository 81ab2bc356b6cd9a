description: Late preemption. Suzy's rock arrives first, and Billy's would have done as well.
effect: shattered
variables:
  suzy: {value: 1, prior: 0.5, label: Suzy threw a rock}
  billy: {value: 1, prior: 0.5, label: Billy threw a rock}
  suzy_hits: {equation: suzy, label: Suzy's rock hit the bottle}
  billy_hits: {equation: billy and not suzy_hits, label: Billy's rock hit the bottle}
  shattered: {equation: suzy_hits or billy_hits, label: the bottle shattered}
