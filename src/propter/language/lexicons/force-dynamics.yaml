description: Wolff's (2007) configurations of forces. Any other push on the target "affected" it.
extends: paper
let:
  a_cause: null
  decisive: direct and not concordance and (tendency xor happened)  # his cause and prevent
  helping: direct and concordance and tendency and happened         # his enable
words:
  caused: {means: decisive, gloss: It turned the target from where it was heading.}
  enabled: {means: helping, gloss: It pushed the target on toward the exit.}
  affected: {means: direct and not decisive and not helping, gloss: It pushed the target some other way.}
  no_difference: {means: not direct, gloss: It did not touch the target.}
