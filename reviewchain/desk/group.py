"""What the desk remembers of the user's group from one review to the next."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from reviewchain.desk.uploads import Uploads
from reviewchain.writing import write_atomically, writing


class Details(BaseModel, str_strip_whitespace=True):
    name: str = ""
    signature: str = ""
    positions: str = ""

    @property
    def sender(self) -> dict[str, str]:
        """As settings. One that is blank here is left to the environment."""
        return {key: value for key, value in (("group", self.name), ("signature", self.signature)) if value}


class Group:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "group.json"
        self.policies = Uploads(folder / "policies")

    def details(self) -> Details:
        with suppress(OSError, ValueError):
            return Details.model_validate_json(self._path.read_bytes())
        return Details()

    @writing()
    def remember(self, details: Details) -> None:
        write_atomically(self._path, details.model_dump_json(indent=2))
