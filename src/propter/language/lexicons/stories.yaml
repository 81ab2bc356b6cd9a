description: Words for causal models, where what stands out caused it and the rest made it possible.
extends: paper
parameters:
  theta: {value: 0.65}  # how true "enabled" is of anything that was needed or enough
  omega: {value: 0.6}   # how true "caused" can be with no unbroken chain of events
let:
  a_cause: null
  spare: not whether and not how and prominence < 0.5  # an outranked omission that nothing hung on
words:
  caused:
    means: decisive and not spare and (how or omega) and (prominence or unusual)
  enabled:
    means: decisive and not spare and theta
    says: "{cause} made it possible for {target} to {do}"
    says_if_not: "{cause} helped prevent {target} from {doing}"
    name_if_not: helped prevent
    variants:
    - {when: whether < 0.5 and happened, says: "{cause} contributed to {outcome}"}
    - {when: not how and happened, says: "{cause} allowed {target} to {do}"}
    - {when: wanted and happened, says: "{cause} enabled {target} to {do}"}
    also: [enable, allowed, let, made it possible, helped prevent]
  affected:
    means: not decisive and not spare
    says: "{cause} contributed to {outcome}"
    says_if_not: "{cause} helped prevent {target} from {doing}"
    also: [affect, contributed]
  no_difference:
    means: spare
    variants:
    - {when: prominence > 0, says: "{cause} made no difference on its own to {outcome}"}
