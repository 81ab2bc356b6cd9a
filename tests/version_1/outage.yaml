effect: outage
variables:
  deploy: {value: 1, prior: 0.6, label: the team deployed on Friday}
  bad_config: {value: 1, prior: 0.02, label: the config had a typo}
  canary: {value: 0, prior: 0.9, label: the canary check ran}
  load: {value: high, range: [low, high], prior: {high: 0.3}}
  broken: deploy and bad_config and not canary
  outage: {equation: broken and load == high, reliability: 0.9, label: the site went down}
