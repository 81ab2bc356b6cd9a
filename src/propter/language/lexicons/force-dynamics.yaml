description: Wolff's (2007) configurations of forces. Any other push on the target "affected" it.
extends: paper
let:
  a_cause: null
  decisive: direct and not concordance and (tendency xor happened)  # his cause and prevent
  helping: direct and concordance and tendency and happened         # his enable
words:
  caused: {means: decisive}
  enabled: {means: helping}
  affected: {means: direct and not decisive and not helping}
  no_difference: {means: not direct}
