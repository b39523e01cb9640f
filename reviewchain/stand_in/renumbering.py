"""An example's reply names sentences by id. Trimmed, or gathered from files, its evidence has other ids."""

import re
from collections.abc import Mapping

_SENTENCE = re.compile(r"\[(s\d+)\] (.*?)(?=\[s\d+\] |\n</)", re.DOTALL)
_IDS = re.compile(r" \[([swp]\d+(?:, [swp]\d+)*)\]")
_QUOTE = re.compile(r'"(s\d+)"')


def sentences_in(prompt: str) -> dict[str, str]:
    """The words of each sentence of the prompt's evidence, by its id."""
    evidence = prompt.partition("<application>\n")[2].partition("</evidence>")[0]
    return {name: "".join(text.split()) for name, text in _SENTENCE.findall(evidence)}


def renumbered(reply: str, written_for: Mapping[str, str], prompt: str) -> str:
    """With the ids that the same sentences have in `prompt`. One that is not there is no longer named."""
    sentences = sentences_in(prompt)
    ids = {words: name for name, words in sentences.items()}

    def now(name: str) -> str:
        if name.startswith("p"):
            return name if re.search(rf"^\[{name}\] ", prompt, re.MULTILINE) else ""
        if name == "s0" or name not in written_for or sentences.get(name) == written_for[name]:
            return name
        words = written_for[name]
        # Read from a PDF, the lines of a list may have run together into one sentence.
        return ids.get(words) or next((each for text, each in ids.items() if words in text), "")

    def group(found: re.Match[str]) -> str:
        names = ", ".join(filter(None, map(now, found[1].split(", "))))
        return names and f" [{names}]"

    return _QUOTE.sub(lambda quote: f'"{now(quote[1])}"', _IDS.sub(group, reply))
