"""files.json: what became of each of the application's files, kept beside its review."""

from contextlib import suppress
from pathlib import Path

from reviewchain.schemas.account import Account
from reviewchain.writing import as_json, write_atomically, writing

_NAME = "files.json"


def read_account(folder: Path) -> Account | None:
    """None for a review that was made from a request, and not from documents."""
    with suppress(OSError, ValueError):
        account = Account.model_validate_json((folder / _NAME).read_bytes())
        for file in account.files:
            file.path = str(folder.resolve().parent / file.path)
        return account
    return None


@writing()
def write_account(folder: Path, account: Account) -> None:
    """Files within --out, such as the desk's uploads, are named from there, so that it can be moved."""
    if account != read_account(folder):
        folder.mkdir(exist_ok=True)
        account = account.model_copy(deep=True)
        for file in account.files:
            file.path = file.path.removeprefix(f"{folder.resolve().parent}/")
        write_atomically(folder / _NAME, as_json(account.model_dump(mode="json")))
