"""What corpora say about verbs: how likely each is to describe an externally caused event."""

from typing import TYPE_CHECKING

from propter._support.lazy import lazy_names

if TYPE_CHECKING:
    from propter.verbs.counting import count as count
    from propter.verbs.fitting import fit as fit
    from propter.verbs.implicit_causers import implicit as implicit
    from propter.verbs.lexicon import show as show
else:
    __all__, __getattr__, __dir__ = lazy_names(
        __name__,
        {"count": "counting", "fit": "fitting", "implicit": "implicit_causers", "show": "lexicon"},
    )
