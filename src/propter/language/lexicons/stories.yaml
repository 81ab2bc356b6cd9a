description: Words for causal models, where what stands out caused it and the rest made it possible.
extends: paper
parameters:
  theta: {value: 0.65}  # how true "enabled" is of anything that was needed or enough
  omega: {value: 0.6}   # how true "caused" can be with no unbroken chain of events
let:
  a_cause: null
  # Outranked, with nothing hanging on it, and either an omission or too late.
  spare: not whether and (not how or late) and prominence < 0.5
words:
  caused:
    means: decisive and not (spare or opportunity) and (how or omega) and (prominence or unusual)
    gloss: It was needed or enough, and it stands out or was unusual.
    variants:
    - when: whether < 0.5 and sufficient and not happened
      says_if_not: "{cause} was enough to prevent {target} from {doing}"
    - {when: restating and happened, says: "{cause} meant that {it happened}"}
    - when: secondary
      says: "{cause} helped cause {target} to {do}"
      says_if_not: "{cause} helped prevent {target} from {doing}"
  enabled:
    means: decisive and not spare and theta
    gloss: It was needed or enough, if only as a condition. A sentence may say "allowed" or "made it possible".
    says: "{cause} made it possible for {target} to {do}"
    says_if_not: "{cause} helped prevent {target} from {doing}"
    name_if_not: helped prevent
    variants:
    - {when: restating and happened, says: "{cause} meant that {it happened}"}
    - {when: whether < 0.5 and happened, says: "{cause} contributed to {outcome}"}
    - {when: not how and happened, says: "{cause} allowed {target} to {do}"}
    - {when: wanted and happened, says: "{cause} enabled {target} to {do}"}
    also: [enable, allowed, let, made it possible, helped prevent]
  affected:
    means: not decisive and not spare
    gloss: It was one part of a cause, neither needed nor enough. A sentence says "contributed".
    says: "{cause} contributed to {outcome}"
    says_if_not: "{cause} helped prevent {target} from {doing}"
    also: [affect, contributed]
  no_difference:
    means: spare
    gloss: Nothing hung on it.
    variants:
    - {when: late, says: "{cause} came too late to make a difference to {outcome}"}
    - {when: prominence > 0, says: "{cause}, given the rest, made no difference to {outcome}"}
