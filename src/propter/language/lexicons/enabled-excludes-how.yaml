description: The paper's meanings, where "caused" and "enabled" exclude each other.
extends: paper
words:
  enabled:
    means: decisive and not how
    gloss: It was needed or enough, without shaping how things went.
