"""Reading lexicon files, which may extend one another."""

from pathlib import Path

from propter._io.bundled import FOLDERS
from propter._io.documents.schema import validated
from propter._io.documents.tree import Document, field_name, read_document
from propter._io.files import Location, bundled_or_path
from propter._support import formulas
from propter._support.errors import InputError
from propter.language.lexicon import Lexicon, lexicon_problems

_MOST_EXTENSIONS = 20


def _extend(document: Document, folder: Path, depth: int) -> None:
    """Fill the document in from the lexicon that it extends."""
    own = document.content
    keys = {field_name(key): key for key in own} if isinstance(own, dict) else {}
    if not isinstance(own.get(keys["extends"]) if "extends" in keys else None, str):
        return
    if depth > _MOST_EXTENSIONS:
        raise InputError(f"{document.place(['extends'])}: lexicons extend each other in a loop.")
    base = load_lexicon(own.pop(keys["extends"]), folder, depth + 1)
    inherited = base.model_dump(exclude_none=True)
    for group in ("parameters", "let", "words"):
        entries = own.setdefault(keys.get(group, group), {})
        if isinstance(entries, dict):
            merged = inherited[group] | entries
            for name in entries.keys() - inherited[group].keys():
                if entries[name] is None:
                    fix = "Give it a value, or put text that holds a comma in quotes."
                    document.report((group, name), f"there is no {name!r} to remove. {fix}")
            for name in entries.keys() & inherited[group].keys():
                if isinstance(entries[name], dict):
                    changes = {field_name(key): value for key, value in entries[name].items()}
                    if group == "words" and changes.keys() & {"says", "says_if_not"}:
                        # Other ways to say the old sentences would hide the new ones.
                        changes = {"variants": (), "name_if_not": None} | changes
                    if group == "words" and "means" in changes:
                        changes = {"gloss": None} | changes
                    merged[name] = inherited[group][name] | changes
            entries.clear()  # in place, so that its own entries keep their lines
            entries.update({name: entry for name, entry in merged.items() if entry is not None})


def lexicon_in(document: Document, folder: Path, depth: int = 0) -> Lexicon:
    _extend(document, folder, depth)
    lexicon = validated(Lexicon, document)
    for steps, message in lexicon_problems(lexicon):
        document.report(steps, message)
    document.raise_problems()
    # Fitting a parameter that no formula uses would give a meaningless value.
    texts = [*lexicon.let.values(), *(word.means for word in lexicon.words.values())]
    used = {name for text in texts for name in formulas.variables(formulas.parse(text))}
    free = {name: each for name, each in lexicon.parameters.items() if name in used}
    return lexicon.model_copy(update={"parameters": free})


def load_lexicon(source: Location, folder: Path = Path(), depth: int = 0) -> Lexicon:
    """Read a lexicon file, which is looked for in `folder`, or a bundled one by name.

    >>> list(load_lexicon("paper").words)
    ['caused', 'enabled', 'affected', 'no_difference']
    """
    path = bundled_or_path(
        folder / source if Path(source).suffix else source, [FOLDERS["lexicon"]], "lexicon"
    )
    return lexicon_in(read_document(path), path.parent, depth)
