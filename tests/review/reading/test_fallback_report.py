import pytest

from reviewchain.review.reading.fallback_report import parse_report

REPORT = """Here it is.

## 1. **Assessment Summary**

The link is narrow.

| Aspect | Rating | Key Issue |
|---|---|---|
| Junctions | RED |  No crossing  |

### Junctions
**Rating:** RED

The mouth is 14 m wide.

---
## Policy Compliance Matrix
| Safe crossing | T1 | NO | None is shown |

## Recommendations
1. Add a crossing.
2. Widen the link.
"""


def test_sections_cover_the_report():
    sections = parse_report(REPORT).sections
    assert [each.kind for each in sections] == ["", "summary", "aspect", "matrix", "recommendations"]
    assert "".join(REPORT[each.start : each.end] for each in sections) == REPORT


def test_each_part_knows_its_field_subject_and_place():
    parts = parse_report(REPORT).parts
    assert all(REPORT.startswith(part.text, part.start) for part in parts)
    assert {(part.path.split(".")[-1], part.text, part.subject) for part in parts} >= {
        ("key_issue", "No crossing", "Junctions"),
        ("detail", "The mouth is 14 m wide.", "Junctions"),
        ("notes", "None is shown", "Safe crossing"),
    }


@pytest.mark.parametrize("verdict", ["YES", "NOT SHOWN", "**Justified**"])
def test_a_row_is_read_alike_whatever_its_verdict(verdict):
    paths = [part.path for part in parse_report(REPORT.replace("| NO |", f"| {verdict} |")).parts]
    assert paths == [part.path for part in parse_report(REPORT).parts]
