"""How many planted mistakes the checks mark, and how many true figures they doubt.

`python -m benchmarks.findings FOLDER` measures other reviews. For each NAME, the folder holds a request,
NAME.json, and its honest replies, replies/NAME/structure.json and replies/NAME/report.md.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from statistics import mean
from typing import get_args

from benchmarks.figure import HEADER, Figure
from benchmarks.findings_figures import changed_figures
from benchmarks.findings_plants import Mistake, other_mistakes
from reviewchain.review.checks import claims_of, findings_of
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.review.reading.grounding import ground
from reviewchain.review.reading.sections import add_prose, read_sections
from reviewchain.schemas.assessment import Assessment
from reviewchain.schemas.errors import InputError
from reviewchain.schemas.evidence import Evidence
from reviewchain.schemas.finding import FindingKind
from reviewchain.schemas.request import parse_request
from reviewchain.schemas.review import Review

EXAMPLES = Path(__file__).parents[1] / "examples" / "reviews"
UNTIDY = Path(__file__).parent / "reviews"
# The figure check's rules and weights were chosen on these. docs/checks.md says how far the other is unseen.
TUNED_ON = (*(EXAMPLES / f"{name}.json" for name in ("amber", "green", "red")), UNTIDY / "foodstore.json")
HELD_OUT = (UNTIDY / "school.json",)
_NO_TRIMMING = 10**7


@dataclass
class Score:
    # Whether each was marked, by kind and then by slip
    marked: dict[str, dict[str, list[bool]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(list))
    )
    # Whether each figure of the honest reviews was doubted
    doubted: list[bool] = field(default_factory=list)

    def of_kind(self, kind: str) -> list[bool]:
        return [each for slip in self.marked[kind].values() for each in slip]

    @property
    def overall(self) -> float:
        """Each kind counts the same, however many of it were planted."""
        return mean(mean(self.of_kind(kind)) for kind in get_args(FindingKind) if self.of_kind(kind))


def honest_review(request_file: Path) -> tuple[Review, Evidence]:
    request = parse_request(json.loads(request_file.read_bytes()))
    evidence = prepare_evidence(request, _NO_TRIMMING)
    replies = request_file.parent / "replies" / request_file.stem
    review, _ = ground(
        Assessment.model_validate(json.loads((replies / "structure.json").read_bytes())), evidence
    )
    sections = read_sections((replies / "report.md").read_text(encoding="utf-8-sig"), cut_off=False)
    return add_prose(review, sections, [])[0], evidence


def score(request_files: Sequence[Path], seed: int = 0) -> Score:
    result = Score()
    for request_file in request_files:
        review, evidence = honest_review(request_file)
        result.doubted += [bool(each.doubt) for each in claims_of(review, evidence) if each.kind == "figure"]
        before = {(each.kind, each.where, each.text) for each in findings_of(review, evidence)}
        random = Random(f"{request_file.stem} {seed}")
        for mistake in (
            *changed_figures(review, evidence, random),
            *other_mistakes(review, evidence, random),
        ):
            result.marked[mistake.kind][mistake.slip].append(is_marked(mistake, review, evidence, before))
    return result


def is_marked(
    mistake: Mistake, review: Review, evidence: Evidence, before: set[tuple[FindingKind, str, str]]
) -> bool:
    """Only by a new finding of the mistake's kind, at the text that was changed."""
    return any(
        finding.kind == mistake.kind
        and (finding.kind, finding.where, finding.text) not in before
        and (finding.where in mistake.changes or mistake.kind == "consistency")
        and (not mistake.words or any(words in finding.text for words in mistake.words))
        for finding in findings_of(mistake.planted_in(review), evidence)
    )


def findings() -> Iterator[Figure]:
    yield from _rows(score(HELD_OUT), score(TUNED_ON))


def _rows(ours: Score, tuned: Score | None = None) -> Iterator[Figure]:
    def cells(each: Score) -> list[str]:
        return [f"{each.overall:.0%}", _share(each.of_kind("figure")), _share(each.doubted)]

    measures = ("Planted mistakes marked", "Changed figures caught", "True figures doubted")
    beside = [f"tuned on: {cell}" for cell in cells(tuned)] if tuned else [""] * 3
    met = (ours.overall >= 0.9, mean(ours.of_kind("figure") or [0]) >= 0.8, mean(ours.doubted or [0]) <= 0.08)
    yield from map(Figure, measures, cells(ours), beside, ("90%", "80%", "at most 8%"), met)


def _share(outcomes: list[bool]) -> str:
    return f"{mean(outcomes):.0%} ({sum(outcomes)} of {len(outcomes)})" if outcomes else "none"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?", default=EXAMPLES)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these reviews of the folder")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names = options.names or sorted(
        path.parent.name for path in options.folder.glob("replies/*/structure.json")
    )
    if not names:
        parser.error(f"{options.folder} holds no replies/NAME/structure.json")
    try:
        result = score([options.folder / f"{name}.json" for name in names], options.seed)
    except OSError as error:
        parser.error(f"cannot read {error.filename}: {error.strerror}")
    except (ValueError, InputError) as error:
        parser.error(f"{options.folder} holds a request or a reply that cannot be read: {error}")
    rows = list(_rows(result))
    print(HEADER, *(row.row() for row in rows), "\n| Kind | Slip | Marked |\n|---|---|---|", sep="\n")
    for kind, slips in result.marked.items():
        for slip, outcomes in sorted(slips.items()):
            print(f"| {kind} | {slip} | {_share(outcomes)} |")
    return 0 if all(row.met for row in rows) else 1


if __name__ == "__main__":
    raise SystemExit(main())
