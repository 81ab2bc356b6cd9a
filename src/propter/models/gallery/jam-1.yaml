description: A boy with a sweet tooth slips into the larder and eats the jam stored there.
effect: jam_gone
reliability: 0.9
leak: 0.05
actions:
  eats:
    motivation: greedy
    motive: jam_there
    intent: wants_jam
    preparation: enters
    affordance: in_reach
    consequence: jam_gone
variables:
  greedy: {prior: 0.2, cost: 4, label: Johnny craved sweets}
  stored: {value: 1, prior: 0.5, cost: 1, label: his mother stored jam in the larder}
  jam_there: {equation: stored, reliability: 0.2, cost: 1, label: the jam was in the larder}
  wants_jam: {label: Johnny wanted the jam}
  enters: {label: Johnny entered the larder}
  in_reach: {cost: 1, label: the jam was within reach}
  eats: {label: Johnny ate the jam}
  jam_gone: {label: half the jam disappeared}
