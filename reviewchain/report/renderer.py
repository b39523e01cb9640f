"""Renders a stored review with our templates, or with a user's."""

import traceback
from pathlib import Path

from jinja2 import FileSystemLoader, Template, TemplateNotFound, TemplateSyntaxError

from reviewchain.report import trial
from reviewchain.report.environments import SUFFIXES, TextFormat, environment_for, fill
from reviewchain.report.view import FallbackView, View
from reviewchain.report.viewing import view_of, with_omissions
from reviewchain.schemas.errors import ErrorCode, InputError, SetupError
from reviewchain.schemas.review import DEFAULT_TITLE, ReviewResult

BUILT_IN_TEMPLATES = Path(__file__).parent / "templates"


class Renderer:
    """Compiles the templates once, and may be shared between threads.

    `template_dir` overrides the templates that it holds. One that does not compile raises SetupError.
    `group` names the sender.
    """

    def __init__(
        self, template_dir: Path | None = None, title: str = DEFAULT_TITLE, group: str | None = None
    ) -> None:
        self._group = group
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

    def view(self, result: ReviewResult) -> View:
        return view_of(result, self._title, self._group)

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
            if (whole := with_omissions(view, printed)) is not view:
                report, _ = fill(self._templates[kind, format], whole)
            return report.strip() + "\n"
        except Exception as error:  # A user's template can raise anything.
            raise self._refusal(kind, format, [_describe(error)]) from error

    def check_templates(self) -> None:
        """Try the user's templates with marker values; raise SetupError if one drops or breaks any."""
        for kind, format in self._templates:
            if self._users_files(kind, format) and (problems := trial.problems(kind, format, self.render)):
                raise self._refusal(kind, format, problems)

    def _compile(self, kind: str, format: TextFormat) -> Template:
        name = f"{kind}.{SUFFIXES[format]}.j2"
        try:
            return self._environments[format].get_template(name)
        except (TemplateSyntaxError, UnicodeDecodeError, OSError) as error:
            raise self._refusal(kind, format, [_describe(error)]) from error

    def _users_files(self, kind: str, format: TextFormat) -> list[str]:
        """The user's files that this report is made from. A fault may be in any of them."""
        names = [f"{part}.{SUFFIXES[format]}.j2" for part in (kind, "page")]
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
    known = sorted(path.name for path in BUILT_IN_TEMPLATES.iterdir())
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
