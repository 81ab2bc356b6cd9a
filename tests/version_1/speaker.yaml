version: 1
name: default
description: Fitted to 120 responses on 6 items; in sample, r = 0.727.
rule: exponential
depth: 2
optimality: 9.6385384984
lapse: 0.0
noise: 1.0
parameters: {rho: 0.2, sigma: 0.2}
costs: {}
context:
- {caused: 3.2089673468910216, enabled: 6.0, affected: 4.0, no_difference: 0.0}
- {caused: 1.8693984177138847, enabled: 1.9421086079687682, affected: 1.798898460514498,
  no_difference: 0.38959451380284915}
method: likelihood
free_noise: false
context_of: all
lexicon:
  description: The paper's meanings, where a harder knock is less likely to have made
    no difference.
  parameters:
    rho: {}
    sigma: {value: 0.4}
  let: {decisive: whether or sufficient, a_cause: decisive and how and (moving or
      sigma)}
  words:
    caused:
      means: a_cause / max(1, total(a_cause))
      says: '{cause} caused {target} to {do}'
      says_if_not: '{cause} prevented {target} from {doing}'
      says_directly: '{agent} {did it}'
      also: [cause, prevented]
    enabled:
      means: decisive
      says: '{cause} enabled {target} to {do}'
      says_if_not: '{cause} indirectly prevented {target} from {doing}'
      also: [enable, indirectly prevented]
    affected:
      means: how
      says: '{cause} affected {outcome}'
      says_if_not: '{cause} affected how {target} failed to {do}'
      also: [affect]
    no_difference:
      means: not decisive and not ((impact or rho) and how)
      says: '{cause} made no difference to {outcome}'
      says_if_not: '{cause} made no difference to whether {it happened}'
      also: [made no difference, didn't affect, did not affect]
