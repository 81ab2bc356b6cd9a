"""The compiled core: Chipmunk's step, for a batch of samples at once.

Samples sit side by side in *lanes*, so that free flight and proximity tests are vector loops.
A part keeps one *shared* state until noise, or a part that already differs, reaches it.

Contacts are resolved by one source that compiles two ways. On a billiard table they are rare, so
each lane in which something touches is solved alone, in double precision. With gravity or friction
they last, so a *block* of sixteen lanes is solved at once, in single precision.
"""
