"""One user turn, as typed parts."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Text:
    text: str
    # Every call of the job begins with the same parts up to this one, so they can be cached.
    ends_shared: bool = False


@dataclass(frozen=True)
class Image:
    media_type: str
    # In base64
    data: str = field(repr=False)
    tokens: int


Part = Text | Image


@dataclass(frozen=True)
class Prompt:
    """`system` and `evidence` are the same in every call of a job."""

    system: str
    evidence: str
    task: str
    # Pictures and their labels, which a model reads best before the text. They differ between calls.
    opening: tuple[Part, ...] = ()

    @property
    def parts(self) -> list[Part]:
        return [*self.opening, Text(self.evidence, ends_shared=not self.opening), Text(self.task)]

    @property
    def texts(self) -> list[str]:
        return [self.system, *(part.text for part in self.parts if isinstance(part, Text))]

    @property
    def picture_tokens(self) -> int:
        return sum(part.tokens for part in self.parts if isinstance(part, Image))
