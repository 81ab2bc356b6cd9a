"""The forms that a use of a verb can take."""

FORMS = ("causative", "anticausative", "passive", "reflexive")
CAUSATIVE, ANTICAUSATIVE, PASSIVE, REFLEXIVE = range(len(FORMS))
LEFT_OUT = "left out"
"""What a concordance has in place of a form, for a token that does not count."""
