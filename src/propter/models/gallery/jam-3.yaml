description: A hungry cat gets into the larder and eats the salmon.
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
variables:
  hungry: {prior: 0.2, cost: 4, label: the cat was hungry}
  stored: {value: 1, prior: 0.5, cost: 1, label: the mother stored salmon in the larder}
  salmon_there: {equation: stored, cost: 1, label: the salmon was in the larder}
  wants_salmon: {label: the cat wanted the salmon}
  enters: {label: the cat entered the larder}
  in_reach: {cost: 1, label: the salmon was within reach}
  eats: {label: the cat ate the salmon, pronoun: it}
  raids: {equation: enters and eats, label: the cat raided the larder}
