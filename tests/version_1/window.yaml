effect: broken
outcome: {verb: break, patient: the window}
variables:
  suzy: {value: 1, prior: 0.1, label: Suzy threw a rock}
  billy: {value: 1, label: Billy threw a ball}
  shutters: {value: 0, prior: 0.05, label: the owner closed the shutters}
  suzy_hits: suzy and not shutters
  billy_hits: billy and not shutters and not suzy_hits
  broken: suzy_hits or billy_hits
