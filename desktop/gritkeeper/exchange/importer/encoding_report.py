"""Says which files of an import were not Unicode, and how each was read."""

from collections import defaultdict
from collections.abc import Mapping

from gritkeeper.domain.names import join_names
from gritkeeper.exchange.readers.decoding import encoding_name


def describe_encodings(encodings: Mapping[str, str], was_chosen: bool) -> list[str]:
    """Return a sentence for each encoding. `encodings` is that of `ImportBatch`."""
    files = defaultdict(list)
    for name, encoding in encodings.items():
        files[encoding].append(name)
    sentences = []
    for encoding, names in files.items():
        are, were = ("is", "was") if len(names) == 1 else ("are", "were")
        if encoding:
            outcome = f"{were} read as {encoding_name(encoding)}{'' if was_chosen else ', which is a guess'}"
        else:
            outcome = "cannot be read in that encoding" if was_chosen else "the encoding cannot be told"
        sentences.append(f"{join_names(names)} {are} not UTF-8, and {outcome}.")
    return sentences
