"""How many seeded slips the checks catch, and what they doubt in the reviews as they were written.

A review is a folder with structure.json and report.md, or with fallback.md: the model's replies, unchanged.
A name may end in "-reply", as structure-reply.json.
Its request is request.json beside them or, for FOLDER/replies/NAME/, FOLDER/NAME.json.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import mean

from benchmarks.figure import HEADER, Figure
from benchmarks.findings_figures import changed_figures
from benchmarks.findings_plants import Mistake, other_mistakes
from reviewchain.files import read_request
from reviewchain.review.checks import claims_of, findings_of
from reviewchain.review.drafting import Drafter
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.errors import InputError, ReplyError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import Finding
from reviewchain.schemas.review import Review
from reviewchain.worker.settings import Settings

EXAMPLES = Path(__file__).parents[1] / "examples" / "reviews"
UNTIDY = Path(__file__).parent / "reviews"
_REPLIES = ("structure.json", "report.md", "fallback.md")
_INPUT_BUDGET = Settings.model_fields["input_budget"].default


@dataclass
class Score:
    # Whether each was caught, by kind and slip
    caught: dict[tuple[str, str], list[bool]] = field(default_factory=lambda: defaultdict(list))
    # The findings of each review as it was written. They count as false, though some may be true.
    doubts: dict[Path, list[Finding]] = field(default_factory=dict)
    claims: int = 0
    missed: list[str] = field(default_factory=list)

    def outcomes(self, kind: str | None = None) -> list[bool]:
        return [each for key, slips in self.caught.items() if kind in (None, key[0]) for each in slips]


def reviews_in(folder: Path) -> list[Path]:
    return sorted({path.parent for path in folder.rglob("*") if _step(path) in ("structure", "fallback")})


def _step(path: Path) -> str | None:
    name = path.name.replace("-reply", "")
    return name.partition(".")[0] if name in _REPLIES else None


def honest_review(replies: Path, input_budget: int = _INPUT_BUDGET) -> tuple[Review, Evidence]:
    """Read as the worker reads it. Ids mean what they did only under the budget that the prompt had."""
    beside, apart = replies / "request.json", replies.resolve().parent.parent / f"{replies.name}.json"
    request = read_request(beside if beside.exists() else apart)
    drafter = Drafter(request, prepare_evidence(request, input_budget))
    texts = {step: path.read_text("utf-8-sig") for path in replies.iterdir() if (step := _step(path))}
    if "structure" not in texts:
        return drafter.read_fallback(texts["fallback"], "end_turn").review, drafter.evidence
    draft = drafter.read_structure(texts["structure"], "end_turn")
    if "report" in texts:
        report = drafter.read_report(draft, texts["report"], "end_turn")
        _, draft = drafter.best({"structure": draft, "report": report})
    return draft.review, drafter.evidence


def score(folders: Sequence[Path], seed: int = 0, input_budget: int = _INPUT_BUDGET) -> Score:
    result = Score()
    for folder in folders:
        review, evidence = honest_review(folder, input_budget)
        before = findings_of(review, evidence)
        result.claims += len(claims_of(review, evidence))
        # These two kinds are never false: one states a date, and the other only asks a person to look.
        doubts = (each for each in before if each.code != "replaced_policy" and each.kind != "picture")
        result.doubts[folder] = list(doubts)
        random = Random(f"{folder.name} {seed}")
        for mistake in *changed_figures(review, evidence, random), *other_mistakes(review, evidence, random):
            caught = is_caught(mistake, review, evidence, before)
            result.caught[mistake.kind, mistake.slip].append(caught)
            result.missed += [] if caught else [f"{folder.name}, {mistake}"]
    return result


def is_caught(mistake: Mistake, review: Review, evidence: Evidence, before: Sequence[Finding]) -> bool:
    """Only by a new finding of the mistake's kind, at the words that were changed."""
    after = findings_of(mistake.planted_in(review), evidence)
    new = Counter(each.key[:3] for each in after) - Counter(each.key[:3] for each in before)
    return any(each.key[:3] in new and mistake.is_marked_by(each) for each in after)


def findings() -> Iterator[Figure]:
    yield from _rows(score([*reviews_in(EXAMPLES), *reviews_in(UNTIDY)]))


def _rows(result: Score) -> Iterator[Figure]:
    slips, doubts = result.outcomes(), [len(each) for each in result.doubts.values()]
    figures = f"figures alone {_share(result.outcomes('figure'))}"
    yield Figure("Seeded slips caught", _share(slips), figures, "92%", mean(slips or [0]) >= 0.92)
    ours = f"{mean(doubts):.1f} ({sum(doubts)} in {len(doubts)} reviews)"
    yield Figure("False doubts a review", ours, f"{result.claims} claims", "at most 1", mean(doubts) <= 1)


def _share(outcomes: list[bool]) -> str:
    return f"{mean(outcomes):.0%} ({sum(outcomes)} of {len(outcomes)})" if outcomes else "none"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", default=[EXAMPLES, UNTIDY], metavar="FOLDER")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--input-budget", type=int, default=_INPUT_BUDGET, help="as when they were prompted")
    parser.add_argument("--missed", action="store_true", help="list each slip that was not caught")
    options = parser.parse_args()
    if empty := [folder for folder in options.folders if not reviews_in(folder)]:
        parser.error(f"{empty[0]} holds no structure.json or fallback.md")
    folders = [each for folder in options.folders for each in reviews_in(folder)]
    try:
        result = score(folders, options.seed, options.input_budget)
    except (OSError, UnicodeError, InputError, ReplyError) as error:
        parser.error(f"a request or a reply cannot be read: {error}")
    rows = list(_rows(result))
    print(HEADER, *(row.row() for row in rows), "\n| Kind | Slip | Caught |\n|---|---|---|", sep="\n")
    for (kind, slip), outcomes in sorted(result.caught.items()):
        print(f"| {kind} | {slip} | {_share(outcomes)} |")
    for folder, doubts in result.doubts.items():
        for each in doubts:
            print(f"\nDoubted in {folder.name}, {each.where}: {each.context}\n  {each.message}")
    for missed in result.missed if options.missed else ():
        print(f"\nMissed in {missed}")
    return 0 if all(row.met for row in rows) else 1


if __name__ == "__main__":
    raise SystemExit(main())
