"""The forms that a use of a verb can take."""

FORMS = ("causative", "anticausative", "passive", "reflexive")
CAUSATIVE, ANTICAUSATIVE, PASSIVE, REFLEXIVE = range(len(FORMS))
