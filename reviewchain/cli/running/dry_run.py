"""`run --dry-run`: what would be sent and what it would cost, with no call, no key and no Redis."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from reviewchain.cli.inputs.folder_request import account_lines
from reviewchain.cli.inputs.requests import RequestFile
from reviewchain.cli.output import emit_json, say
from reviewchain.cli.tables import print_table
from reviewchain.local.estimate import estimate
from reviewchain.review.evidence.preparing import prepare_evidence
from reviewchain.schemas.account import Account, Fate
from reviewchain.schemas.evidence import Evidence, Extract
from reviewchain.schemas.picture import Picture
from reviewchain.worker.claude.prices import price_usd
from reviewchain.worker.settings import Settings

_PLACES_SHOWN = 12


def print_dry_run(files: Sequence[RequestFile], settings: Settings, *, as_json: bool) -> None:
    plans = [_plan(file, settings) for file in files]
    if as_json:
        emit_json(plans)
        return
    for file, plan in zip(files, plans, strict=True):
        _print(plan, file.account)
    say("Nothing was sent, and nothing was spent.")


def _plan(file: RequestFile, settings: Settings) -> dict[str, Any]:
    evidence = prepare_evidence(file.request, settings.input_budget)
    files = file.account.files if file.account else []
    unread = [each for each in files if each.fate is Fate.UNREAD]
    return {
        "review_id": file.id,
        "application_ref": file.request.application.reference,
        "documents": _documents(evidence, {each.title for each in unread}),
        "pictures": [_picture(number, each, settings) for number, each in evidence.pictures.items()],
        "not_read": [{"file": each.name, "reason": each.why} for each in unread],
        "files": [each.model_dump(mode="json") for each in files],
        "also_sent": [block.title or "a context block" for block in evidence.context]
        + ["the group's positions"] * bool(evidence.positions),
        "warnings": [warning.message for warning in evidence.warnings],
        "model": settings.model,
        **vars(estimate(evidence, settings)),
    }


def _picture(number: int, picture: Picture, settings: Settings) -> dict[str, Any]:
    size = picture.size
    return {
        "number": number,
        **picture.model_dump(include={"title", "source_file", "page"}),
        **size._asdict(),
        "tokens": size.tokens,
        "cost_usd": price_usd(settings, settings.model, size.tokens, 0),
    }


def _print_pictures(pictures: Sequence[dict[str, Any]]) -> None:
    rows = [
        (
            f"p{each['number']} {each['title']}",
            str(each["page"] or ""),
            f"{each['width']} x {each['height']}",
            f"{each['tokens']:,}",
            "unknown" if each["cost_usd"] is None else f"${each['cost_usd']:.3f}",
        )
        for each in pictures
    ]
    say("")
    print_table(("Picture", "Page", "Pixels", "Tokens", "Cost"), rows, spare=("Pixels",))


def _documents(evidence: Evidence, unread: set[str]) -> list[dict[str, Any]]:
    groups: dict[tuple[bool, str], list[Extract]] = defaultdict(list)
    for extract in evidence.extracts:
        groups[extract.is_policy, extract.document or "Unnamed"].append(extract)
    for document in evidence.documents:
        if document.title not in unread:
            groups.setdefault((False, document.title), [])
    return [
        {
            "title": title,
            "source": "policy" if is_policy else "application",
            "characters": sum(len(each.text) for each in extracts),
            "passages": [
                {"pages": each.pages, "section": each.section, "text": each.text} for each in extracts
            ],
        }
        for (is_policy, title), extracts in sorted(groups.items(), key=lambda group: group[0][0])
    ]


def _print(plan: dict[str, Any], account: Account | None) -> None:
    say(f"{plan['application_ref']} ({plan['review_id']}) would send:\n")
    rows = [
        (
            each["title"],
            each["source"],
            f"{len(each['passages']):,}",
            f"{each['characters']:,}",
            _places(each),
        )
        for each in plan["documents"]
    ]
    print_table(("Document", "Kind", "Passages", "Characters", "From"), rows, spare=("Kind", "From"))
    if plan["pictures"]:
        _print_pictures(plan["pictures"])
    lines = ["", *(account_lines(account) if account else ())]
    if plan["also_sent"]:
        lines.append(f"Also sent: {'; '.join(plan['also_sent'])}.")
    lines += plan["warnings"]
    lines.append(f"About {plan['input_tokens']:,} tokens would go to {plan['model']}, in two calls.")
    if plan["likely_cost_usd"] is None:
        lines.append("The price of this model is not known, so the cost cannot be estimated.")
    else:
        lines.append(f"Likely cost: ${max(plan['likely_cost_usd'], 0.01):,.2f}")
        lines.append(
            f"Greatest cost: ${max(plan['greatest_cost_usd'], 0.01):,.2f}, with every retry paid for"
        )
    say("\n".join([*lines, "\n"]))


def _places(document: dict[str, Any]) -> str:
    passages = document["passages"]
    sections = [each["section"] for each in passages if each["section"]]
    pages = [page for each in passages if each["pages"] for page in each["pages"].split(",")]
    places = list(dict.fromkeys(sections or pages))
    shown = ", ".join(places[:_PLACES_SHOWN]) + ", …" * (len(places) > _PLACES_SHOWN)
    return shown if sections or not pages else f"page{'s' * (len(places) > 1)} {shown}"
