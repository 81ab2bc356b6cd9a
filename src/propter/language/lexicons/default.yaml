description: The paper's meanings, where a hard knock made a difference and a block need not move.
extends: paper
let:
  a_cause: decisive and how and (moving or sigma or not happened)
words:
  enabled:
    says_if_not: "{cause} helped prevent {target} from {doing}"
    name_if_not: helped prevent
    variants:
    - when: contact and sufficient and not happened
      says_if_not: "{cause} prevented {target} from {doing}"
    - {when: numeric, says: "{cause} made {target} {do}"}
    also: [enable, indirectly prevented, helped prevent]
  affected:
    says_if_not: "{cause} changed how things went, but not whether {it happened}"
    variants:
    - when: contact and sufficient and not happened
      says_if_not: "{cause} prevented {target} from {doing}"
    - when: (whether or sufficient) and not happened
      says_if_not: "{cause} helped prevent {target} from {doing}"
    - when: astray and moving and not happened
      says_if_not: "{cause} knocked {target} wide"
    - when: contact and moving and not happened
      says_if_not: "{cause} struck {target}, but that did not decide whether {it happened}"
  no_difference:
    means: not decisive and not ((impact or rho) and how)
    gloss: It was neither needed nor enough, and shaped little.
