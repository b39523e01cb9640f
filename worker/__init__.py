"""The Celery app, its settings, and one subpackage for each subject."""

import sys
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType

# Released import paths, and where each lives. The first that matches a module or its package is taken.
_MOVED = {
    **{f"summary.{name}": f"text.{name}" for name in ("figures", "number_words", "prose", "sentences")},
    **{name: f"jobs.{name}" for name in ("review", "summary", "verdict")},
    **{name: f"runtime.{name}" for name in ("celery_config", "consumer", "dashboard", "logs", "startup")},
    "kombu_workaround": "runtime.kombu_workaround",
    "report": "jobs.review.report",
    "quotes": "text.quotes",
    "input_tokens": "text.tokens",
}


class _MovedModules(Loader):
    """Answers an import of a released path with the very module that has moved, loaded only then."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        for old, new in _MOVED.items():
            if f"{name}.".startswith(f"{__name__}.{old}."):
                moved = name.replace(f"{__name__}.{old}", f"{__name__}.{new}", 1)
                return ModuleSpec(name, self, loader_state=moved)
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        sys.modules[module.__name__] = import_module(module.__spec__.loader_state)


sys.meta_path.insert(0, _MovedModules())
