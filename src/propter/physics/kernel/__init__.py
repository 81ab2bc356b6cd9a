"""The compiled core: Chipmunk's step, for a batch of samples at once.

Samples sit side by side in *lanes*, so that free flight and proximity tests are vector loops.
A part keeps one *shared* state until noise, or a part that already differs, reaches it.
Only the lanes in which something touches go through the scalar solver.
"""
