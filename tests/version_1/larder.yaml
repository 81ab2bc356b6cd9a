effect: jam_gone
actions:
  eats:
    motivation: sweet_tooth
    motive: jam_there
    intent: wants_jam
    preparation: enters
    affordance: in_reach
    inhibition: watched
    consequence: jam_gone
variables:
  sweet_tooth: {prior: 0.2, cost: 4}
