"""Which language a corpus is in, and whether each of its files is in that one."""

from collections.abc import Sequence

from propter._support.errors import InputError
from propter.verbs.corpus.pieces import CorpusFile
from propter.verbs.language import Evidence, language_for

UNKNOWN = "und"


def require_language(files: Sequence[CorpusFile], code: str) -> None:
    problems = []
    for file in files:
        evidence = Evidence.of(file.sample(code))
        if evidence.rules_out(code):
            other = language_for(evidence.likeliest or UNKNOWN)
            problems.append(
                f"{file.path}: reads as {other.name}, and not as {language_for(code).name}. Count "
                f"it apart, with `language={other.code}`."
            )
    if problems:
        raise InputError(*problems)


def identified(files: Sequence[CorpusFile]) -> tuple[str, str | None]:
    """A code, by the commonest words of the largest file, and a note that says so."""
    largest = max(files, key=lambda file: file.size)
    evidence = Evidence.of(largest.sample("en"))
    code = evidence.likeliest
    if code:
        doubt = "by its commonest words" if evidence.is_enough else "though it is too short to tell"
        return code, f"Read as {language_for(code).name}, {doubt}. Name the language if not."
    if largest.is_parsed:
        return UNKNOWN, None
    raise InputError(
        f"{largest.path}: its language is not plain from its commonest words. Name it with "
        "`language=`, such as en or fi."
    )


def generic_note(code: str) -> str | None:
    if language_for(code).name:
        return None
    which = "this text's language" if code == UNKNOWN else repr(code)
    return f"There is no table for {which}, so the generic rules apply."
