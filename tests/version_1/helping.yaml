extends: default
parameters:
  share: {value: 0.3}
words:
  affected: null
  helped:
    means: how and (whether or share) and not sufficient
    says: "{cause} helped {target} {do}"
    says_if_not: "{cause} helped keep {target} from {doing}"
    also: [help]
