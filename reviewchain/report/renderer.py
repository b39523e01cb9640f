"""Renders a stored review with our templates, or with a user's."""

import sys
import traceback
from pathlib import Path

from jinja2 import FileSystemLoader, Template, TemplateNotFound, TemplateSyntaxError

from reviewchain.report import trial
from reviewchain.report.environments import SUFFIXES, TextFormat, environment_for, fill
from reviewchain.report.fitting import fitted
from reviewchain.report.follow_up import has_details_heading, opening_details
from reviewchain.report.response import Response
from reviewchain.report.view import FallbackView, ResponseView, View
from reviewchain.report.viewing import view_of, with_omissions
from reviewchain.schemas.errors import ErrorCode, InputError, SetupError
from reviewchain.schemas.review import DEFAULT_RESPONSE_CHARACTERS, DEFAULT_TITLE, ReviewResult
from reviewchain.text.markdown.escaping import one_line

BUILT_IN_TEMPLATES = Path(__file__).parent / "templates"


class Renderer:
    """Compiles the templates once, and may be shared between threads.

    `template_dir` overrides the templates that it holds. One that does not compile raises SetupError.
    `group` names the sender. `signature` ends the response's Word form, and `response_characters` is the
    response's usual limit.
    """

    def __init__(
        self,
        template_dir: Path | None = None,
        title: str = DEFAULT_TITLE,
        group: str | None = None,
        signature: str | None = None,
        response_characters: int = DEFAULT_RESPONSE_CHARACTERS,
    ) -> None:
        self.signature = signature
        self.response_characters = response_characters
        self.group = one_line(group or "")
        self._title = title
        self._folders = [BUILT_IN_TEMPLATES]
        if template_dir is not None:
            self._folders.insert(0, _checked_folder(Path(template_dir)))
        self._environments = {
            name: environment_for(name, FileSystemLoader(self._folders, "utf-8-sig")) for name in SUFFIXES
        }
        self._templates = {
            (kind, format): self._compile(kind, format) for kind in trial.CHECKS for format in SUFFIXES
        }
        self._response_template = self._compile("response", "text")

    def view(self, result: ReviewResult) -> View:
        return view_of(result, self._title, self.group)

    def render(self, result: ReviewResult, format: TextFormat) -> str:
        """The report, from the record's data alone: its `full_markdown` and usage play no part.

        Raises InputError for an unknown format, or a record that lacks a field which its mode needs.
        """
        if format not in SUFFIXES:
            raise InputError(
                ErrorCode.UNKNOWN_FORMAT, f"There is no format {format!r}. Use {', '.join(SUFFIXES)}."
            )
        view = self.view(result)
        kind = "fallback" if isinstance(view, FallbackView) else "report"
        try:
            report, printed = fill(self._templates[kind, format], view)
            section = ""
            is_left_out = kind == "report" and any(id(each.prose) not in printed for each in view.follow_up)
            if is_left_out and has_details_heading(report):
                section, in_section = fill(self._compile("follow_up", format), view)
                printed |= in_section
            if (whole := with_omissions(view, printed)) is not view:
                report, _ = fill(self._templates[kind, format], whole)
            report = opening_details(report, section) if section else report
            return report.strip() + "\n"
        except Exception as error:  # A user's template can raise anything.
            raise self._refusal(kind, format, [_describe(error)]) from error

    def response(self, result: ReviewResult, max_characters: int | None = None) -> ResponseView:
        """As much as fits, in its text form. Raises SetupError if the limit is too low for any response."""
        limit = max_characters or self.response_characters
        return fitted(Response(result, self.view(result)), self.response_text, limit)

    def response_text(self, view: ResponseView) -> str:
        """What a user's template leaves out, and a council must be told, is added at the end."""
        try:
            text = fill(self._response_template, view)[0].strip()
        except Exception as error:  # A user's template can raise anything.
            raise self._refusal("response", "text", [_describe(error)]) from error
        answers = (f"{each.label}: {each.text}" for each in view.answers if each.text not in text)
        needed = (view.since, *answers, *view.notices, view.left_out, view.ai_line)
        omitted = [each for each in needed if each not in text]
        return "\n\n".join([text, *omitted]) + "\n"

    def check_templates(self) -> None:
        """Try the user's templates with marker values; raise SetupError if one drops or breaks any."""
        for kind, format in self._templates:
            if self._users_files(kind, format) and (problems := trial.problems(kind, format, self.render)):
                raise self._refusal(kind, format, problems)
        if self._users_files("response", "text"):
            for result in trial.samples():
                self.response(result, sys.maxsize)

    def _compile(self, kind: str, format: TextFormat) -> Template:
        name = f"{kind}.{SUFFIXES[format]}.j2"
        try:
            return self._environments[format].get_template(name)
        except (TemplateSyntaxError, UnicodeDecodeError, OSError) as error:
            raise self._refusal(kind, format, [_describe(error)]) from error

    def _users_files(self, kind: str, format: TextFormat) -> list[str]:
        """The user's files that this report is made from. A fault may be in any of them."""
        names = [
            f"{part}.{SUFFIXES[format]}.j2" for part in ((kind,) if kind == "response" else (kind, "page"))
        ]
        names += [f"follow_up.{SUFFIXES[format]}.j2"] if kind == "report" else []
        names += ["style.css"] if format == "html" else []
        return [
            str(path) for folder in self._folders[:-1] for name in names if (path := folder / name).exists()
        ]

    def _refusal(self, kind: str, format: TextFormat, problems: list[str]) -> SetupError:
        suspects = " with ".join(self._users_files(kind, format)) or f"{kind}.{SUFFIXES[format]}.j2"
        message = f"The template {suspects} cannot be used. Mend it, or remove it to use the built-in one:"
        return SetupError(ErrorCode.INVALID_TEMPLATE, message, problems)


def _checked_folder(folder: Path) -> Path:
    """A mistyped folder or file name would otherwise give the built-in report without a word."""
    kinds = ("report", "fallback", "page", "follow_up")
    known = [f"{kind}.{suffix}.j2" for kind in kinds for suffix in SUFFIXES.values()]
    known += ["response.txt.j2", "style.css"]
    try:
        held = [path.name for path in folder.iterdir() if not path.name.startswith(".")]
    except OSError as error:
        problem = f"cannot be read ({error.strerror})"
    else:
        if not held or set(held) & set(known):
            return folder
        problem = f"holds none of {', '.join(known)}"
    message = f"The template folder {folder} {problem}. Correct it, or unset REVIEWCHAIN_TEMPLATE_DIR."
    raise SetupError(ErrorCode.INVALID_TEMPLATE, message)


def _describe(error: Exception) -> str:
    if isinstance(error, UnicodeDecodeError):
        return "it is not UTF-8 text"
    what = f"there is no template {error.name}" if isinstance(error, TemplateNotFound) else str(error)
    if isinstance(error, TemplateSyntaxError):
        return f"{error.name}, line {error.lineno}: {error.message}"
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(".j2")]
    return f"{Path(frames[-1].filename).name}, line {frames[-1].lineno}: {what}" if frames else what
