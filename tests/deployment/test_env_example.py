import re

from reviewchain.worker.runtime.dashboard import flower_variables
from reviewchain.worker.settings import Settings, load_settings, variable_name
from tests.acceptance.stack import ROOT

EXAMPLE = (ROOT / ".env.example").read_text()
NAMES = set(re.findall(r"^#?([A-Z_]+)=", EXAMPLE, re.MULTILINE))


def test_it_lists_every_setting_and_no_other():
    ours = set(map(variable_name, Settings.model_fields))

    assert ours | set(flower_variables()) | {"FLOWER_BASIC_AUTH", "FLOWER_ADDRESS", "REDIS_PASSWORD"} == NAMES


def test_its_commented_values_are_the_defaults(tmp_path, monkeypatch):
    defaults = load_settings().model_dump(), flower_variables()
    env_file = tmp_path / ".env"
    env_file.write_text(re.sub(r"^#(?=[A-Z_]+=)", "", EXAMPLE, flags=re.MULTILINE))

    monkeypatch.setenv("REVIEWCHAIN_ENV_FILE", str(env_file))

    assert (load_settings().model_dump(), flower_variables()) == defaults
