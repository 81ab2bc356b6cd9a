"""`benchmark`: every measure and speaker against people's judgments of causal models.

The ratings in `judgments` are condition means from the studies that `sets.csv` credits. The causal
models beside them are model-labelled codings of those studies' conditions, and not the authors'.
"""
