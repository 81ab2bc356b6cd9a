"""From findings to an answer: the policy of what to mention, and the commands that ask."""
