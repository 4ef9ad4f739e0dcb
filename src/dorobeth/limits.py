"""The limits that both options and models keep to. Reading them imports no array library."""

HIGHEST_ORDER = 32
LONGEST = 1000  # tokens in a result
LONGEST_NAME = 100  # letters
