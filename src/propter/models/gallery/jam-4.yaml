description: The boy watches the cat eat the salmon, and cites his ban to tease his mother.
effect: eats
reliability: 0.9
leak: 0.05
actions:
  eats:
    motivation: hungry
    motive: salmon_there
    intent: wants_salmon
    preparation: enters
    affordance: in_reach
  enters: {inhibition: stops_cat}
variables:
  hungry: {prior: 0.2, cost: 4, label: the cat was hungry}
  stored: {value: 1, prior: 0.5, cost: 1, label: the mother stored salmon in the larder}
  salmon_there: {equation: stored, cost: 1, label: the salmon was in the larder}
  teases: {value: 1, prior: 0.1, cost: 1, label: Johnny teased his mother}
  banned: {value: 1, prior: 0.8, cost: 1, label: his mother banned him from the larder}
  sensible: {equation: not teases, reliability: 0.95, leak: 0.1, label: Johnny used common sense}
  stays_out: {equation: banned and not sensible, label: Johnny stayed out of the larder}
  stops_cat: {equation: not stays_out, reliability: 0.95, leak: 0.1, label: Johnny stopped the cat}
  wants_salmon: {label: the cat wanted the salmon}
  enters: {label: the cat entered the larder}
  in_reach: {cost: 1, label: the salmon was within reach}
  eats: {label: the cat ate the salmon, pronoun: it}
  raids: {equation: enters and eats, label: the cat raided the larder}
