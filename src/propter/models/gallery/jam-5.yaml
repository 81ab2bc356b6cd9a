description: Supper is late, the babysitter lets the hungry boy into the larder, and he eats the jam.
effect: eats
reliability: 0.9
leak: 0.05
actions:
  eats:
    motivation: greedy
    motive: jam_there
    intent: wants_jam
    preparation: enters
    affordance: in_reach
  enters: {affordance: hungry, inhibition: banned}
variables:
  greedy: {prior: 0.2, cost: 4, label: Johnny craved sweets}
  stored: {value: 1, prior: 0.5, cost: 1, label: his mother stored jam in the larder}
  jam_there: {equation: stored, cost: 1, label: the jam was in the larder}
  forgot: {value: 1, prior: 0.3, cost: 1, label: his parents forgot to mention supper}
  late: {equation: forgot, cost: 1, label: supper was late}
  hungry: {equation: late, cost: 1, label: Johnny was hungry}
  permits: {equation: hungry, cost: 1, label: the babysitter gave permission}
  banned: {equation: not permits, reliability: 0.95, leak: 0.1, label: the ban applied}
  wants_jam: {label: Johnny wanted the jam}
  enters: {label: Johnny entered the larder}
  in_reach: {cost: 1, label: the jam was within reach}
  eats: {label: Johnny ate the jam, pronoun: he}
