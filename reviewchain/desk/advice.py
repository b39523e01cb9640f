"""The library's messages advise flags and commands. This says what to do at the desk instead."""

import re

_DOCTOR = "Running `reviewchain doctor --live` in a terminal finds the cause."
_AT_THE_DESK = {
    r"--include sends the whole file\.": "To send the whole file, untick it, apply that, and tick it again.",
    r"--include sends it\.": "Add another of the application's documents, and you can then tick this one.",
    r"--include the file as well\.": "Tick the file as well.",
    r"Raise --max-scanned-pages\.": "Raise “Scans to read”, at the foot of this page.",
    r"--max-pictures(?: \d+)?": "“Pictures to send”",
    r"Raise --max-characters or REVIEWCHAIN_RESPONSE_CHARACTERS\.": "Give a higher limit.",
    r"--earlier \S.*? is a review of": "The earlier review is of",
    r"Name a folder with the documents": "Give the documents",
    r"Move it, or choose another --out\.": "Move it, or change its permissions.",
    r"Check the path, its permissions and the free space\.": "Is it read-only, or is the disk full?",
    r"Check ANTHROPIC_API_KEY: `reviewchain doctor --live`\.": "",
    r"Check CLAUDE_MODEL and REVIEWCHAIN_STRUCTURE_MODE: `reviewchain doctor --live`\.": _DOCTOR,
    r"Check the network, ANTHROPIC_BASE_URL and the provider's status\.": "Check your internet connection.",
    r"Check what was sent; `reviewchain status` shows the reply\.": "Untick any file that does not belong.",
    r", or run fewer calls at once": "",
    r"A replay has fresh budgets\.": "",
    r" Give a review\.json that `run` or `show --format json` wrote\.": "",
}


def at_the_desk(message: str) -> str:
    for for_a_terminal, advice in _AT_THE_DESK.items():
        message = re.sub(for_a_terminal, advice, message)
    return message.strip()
