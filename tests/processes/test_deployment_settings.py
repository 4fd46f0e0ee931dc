import json
import logging

import pytest

from storysofar.consumers.monitoring.json_logging import JsonFormatter
from storysofar.engine.domain.errors import InvalidSetting
from storysofar.processes.deployment_settings import load


@pytest.fixture
def config(tmp_path):
    return tmp_path / "site.toml"


def test_a_flag_beats_a_variable_which_beats_the_file(config, monkeypatch):
    config.write_text('group = "file"\nevery = 5\nkafka = "file:1"\n', encoding="utf-8-sig")
    monkeypatch.setenv("STORYSOFAR_EVERY", "0.5")
    monkeypatch.setenv("STORYSOFAR_KAFKA", "variable:1")
    settings = load(config, kafka="flag:1", store=None)
    assert (settings.group, settings.every, settings.kafka) == ("file", 0.5, "flag:1")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("evry = 1", "unknown setting 'evry'"),
        ("every = 0", "every"),
        ("every = ", "cannot read"),
        ('kafka = "kafka://broker:9092"', "HOST:PORT"),
        ('sasl_mechanism = "PLAIN"', "needs sasl_username"),
    ],
)
def test_a_bad_setting_is_named(config, text, cause):
    config.write_text(text)
    with pytest.raises(InvalidSetting, match=cause):
        load(config)


def test_a_log_line_is_one_line_of_json_without_secrets():
    settings = load(None, store="redis://desk:p%40ss@cache:6379", sasl_password="hunter2")
    record = logging.makeLogRecord({"msg": "hunter2", "levelname": "INFO", "story": "a\nb p@ss"})
    [line] = JsonFormatter(settings.secrets).format(record).splitlines()
    assert (json.loads(line)["event"], json.loads(line)["story"]) == ("***", "a\nb ***")
