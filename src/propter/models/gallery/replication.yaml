description: Numbers and Booleans together. The load passed a threshold while a backup ran.
effect: broken
variables:
  load: {value: 97, prior: "normal(60, 12)", label: the load, unit: "%"}
  backup: {value: 1, prior: 0.3, label: the nightly backup ran}
  retries: {value: 1, prior: poisson(1), label: the number of retries}
  broken: {equation: load > 90 and backup or retries > 8, label: replication broke}
