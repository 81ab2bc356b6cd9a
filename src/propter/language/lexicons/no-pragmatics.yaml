description: The paper's meanings, where "caused" is not shared among the causes.
extends: paper
words:
  caused:
    means: a_cause
    gloss: It was needed or enough, and shaped how things went.
