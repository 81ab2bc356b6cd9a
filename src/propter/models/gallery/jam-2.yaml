description: Banned from the larder, the boy fishes the jar out with a broom.
effect: fishes_out
reliability: 0.9
leak: 0.05
actions:
  wants_jam: {motivation: greedy, motive: jam_there}
  lifts_broom: {intent: wants_hook, affordance: broom}
  hooks: {motivation: wants_jam, motive: banned, intent: wants_hook, affordance: [lifts_broom, gravity]}
variables:
  greedy: {value: 1, prior: 0.2, cost: 4, label: Johnny craved sweets}
  stored: {value: 1, prior: 0.5, cost: 1, label: his mother stored jam in the larder}
  jam_there: {equation: stored, reliability: 0.2, cost: 1, label: the jam was in the larder}
  wants_jam: {label: Johnny wanted the jam}
  banned: {prior: 0.6, cost: 4, label: his mother banned him from the larder}
  broom: {prior: 0.9, cost: 0, label: a broom was at hand}
  gravity: {prior: 1, cost: 0, label: gravity}
  wants_hook: {label: Johnny wanted to reach the jar from outside}
  lifts_broom: {label: Johnny lifted the broom}
  hooks: {label: Johnny hooked the jar}
  fishes_out: {equation: lifts_broom and hooks, label: Johnny fished the jar out with the broom, pronoun: he}
