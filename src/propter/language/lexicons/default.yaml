description: The paper's meanings, where a harder knock is less likely to have made no difference.
extends: paper
words:
  no_difference:
    means: not decisive and not ((impact or rho) and how)
