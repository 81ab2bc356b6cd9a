description: The meanings of Beller, Bennett and Gerstenberg (2020).
parameters:
  rho: {value: 0.5}    # how much being a how-cause counts against "made no difference"
  sigma: {value: 0.4}  # how true "caused" can be of something at rest
let:
  decisive: whether or sufficient
  a_cause: decisive and how and (moving or sigma)
words:
  caused:
    means: a_cause / max(1, total(a_cause))
    gloss: It was needed or enough, shaped how things went, and no rival did as much.
    says: "{cause} caused {target} to {do}"
    says_if_not: "{cause} prevented {target} from {doing}"
    says_directly: "{agent} {did it}"
    name_if_not: prevented
    also: [cause, prevented]
  enabled:
    means: decisive
    gloss: It was needed, or would have been enough.
    says: "{cause} enabled {target} to {do}"
    says_if_not: "{cause} indirectly prevented {target} from {doing}"
    name_if_not: indirectly prevented
    also: [enable, indirectly prevented, helped prevent]
  affected:
    means: how
    gloss: It shaped how things went.
    says: "{cause} affected {outcome}"
    says_if_not: "{cause} affected how {target} failed to {do}"
    also: [affect, changed how things went]
  no_difference:
    means: not decisive and not (rho and how)
    gloss: It was neither needed nor enough, and shaped little.
    says: "{cause} made no difference to {outcome}"
    says_if_not: "{cause} made no difference to whether {it happened}"
    also: [made no difference, didn't affect, did not affect]
