"""From the boxes that the user has ticked on the plan to the choices for the next reading."""

from werkzeug.datastructures import MultiDict

from reviewchain.desk.drafts import Choices
from reviewchain.schemas.account import Account, Fate


def choices_from(ticked: MultiDict[str, str], before: Choices, account: Account) -> Choices:
    """Each box stands for a file by its place in the account, and was ticked if the file was read."""
    include, exclude = list(before.include), list(before.exclude)
    offered, sent = set(ticked.getlist("offered")), set(ticked.getlist("send"))
    for place, file in enumerate(account.files):
        if str(place) in offered and (is_wanted := str(place) in sent) != (file.fate is Fate.READ):
            ours, opposite = (include, exclude) if is_wanted else (exclude, include)
            if file.name in opposite:
                opposite.remove(file.name)
            else:
                ours.append(file.name)
    amounts = {name: ticked[name] for name in ("max_characters", "max_scanned_pages") if name in ticked}
    return Choices.model_validate(before.model_dump() | amounts | {"include": include, "exclude": exclude})
