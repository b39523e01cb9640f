import subprocess
import sys


def test_workers_hosts_and_other_formats_load_neither_extra():
    modules = (
        "reviewchain.client, reviewchain.tasks.commands, reviewchain.worker.app, reviewchain.cli.formats"
    )
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())

    assert "reviewchain.worker.app" in loaded
    assert not {"docx", "weasyprint", "pypdfium2", "trafilatura"} & loaded
