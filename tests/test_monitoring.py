"""Prometheus's configuration and Grafana's dashboard, against the metrics that workers serve."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from storysofar.consumers.monitoring.alert_conditions import TROUBLE_KINDS
from storysofar.consumers.monitoring.metrics import Metrics
from tests.servers.process import program

ROOT = Path(__file__).parent.parent
PROMETHEUS, GRAFANA = ROOT / "docker" / "prometheus", ROOT / "docker" / "grafana"
MADE_BY_PROMETHEUS = {"up", "ALERTS"}


def load(path):
    return yaml.safe_load(path.read_text())


def alerts():
    return [rule for group in load(PROMETHEUS / "alerts.yml")["groups"] for rule in group["rules"]]


def charts():
    dashboard = json.loads((GRAFANA / "dashboards" / "storysofar.json").read_text())
    return [panel for panel in dashboard["panels"] if panel["type"] != "row"]


def chart_queries():
    queries = (target["expr"] for chart in charts() for target in chart["targets"])
    return [query.replace("$__rate_interval", "1m") for query in queries]


def metrics_named(query):
    """The words left when labels, ranges, functions and operators are taken out."""
    bare = re.sub(r"\{.*?\}|\[.*?\]|\b(?:by|on) \(.*?\)", "", query)
    return set(re.findall(r"\b[A-Za-z_]\w*\b(?!\s*\()", bare)) - {"and", "or", "unless", "offset"}


def promtool(*arguments):
    command = [program("promtool", "it comes with Prometheus"), *arguments]
    result = subprocess.run(command, cwd=PROMETHEUS, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_prometheus_accepts_its_configuration_and_rules():
    promtool("check", "config", "prometheus.yml")
    promtool("check", "rules", "alerts.yml")


def test_each_alert_fires_when_it_should():
    promtool("test", "rules", "alerts_test.yml")
    cases = load(PROMETHEUS / "alerts_test.yml")["tests"]
    checks = [check for case in cases for check in case.get("alert_rule_test", [])]
    fired = {check["alertname"] for check in checks if check["exp_alerts"]}
    assert fired == {rule["alert"] for rule in alerts()}


def test_the_alerts_are_the_troubles_that_the_operations_page_names():
    assert [rule["alert"] for rule in alerts()] == list(TROUBLE_KINDS)
    for rule in alerts():
        assert f'max(storysofar_trouble{{kind="{rule["alert"]}"}}) > 0' in rule["expr"]


def test_the_dashboards_queries_are_valid(tmp_path):
    rules = [{"record": f"chart:{n}", "expr": query} for n, query in enumerate(chart_queries())]
    file = tmp_path / "charts.yml"
    file.write_text(yaml.safe_dump({"groups": [{"name": "charts", "rules": rules}]}))
    promtool("check", "rules", file)


@pytest.mark.skipif(sys.platform != "linux", reason="process metrics are read from /proc")
def test_every_metric_in_the_dashboard_and_the_alerts_exists():
    served = {sample.name for metric in Metrics().registry.collect() for sample in metric.samples}
    queries = chart_queries() + [rule["expr"] for rule in alerts()]
    named = set().union(*map(metrics_named, queries))
    assert {"storysofar_delay_seconds_bucket", "storysofar_healthy"} <= named
    assert named - served == MADE_BY_PROMETHEUS


def test_the_dashboard_reads_the_provisioned_data_source():
    [source] = load(GRAFANA / "provisioning" / "datasources" / "prometheus.yml")["datasources"]
    assert {chart["datasource"]["uid"] for chart in charts()} == {source["uid"]}


def test_every_worker_in_the_compose_file_is_scraped_on_its_metrics_port():
    [job] = load(PROMETHEUS / "prometheus.yml")["scrape_configs"]
    [discovery] = job["dns_sd_configs"]
    assert dict.fromkeys(discovery["names"], discovery["port"]) == {
        name: int(service["environment"]["STORYSOFAR_METRICS_PORT"])
        for name, service in load(ROOT / "docker" / "compose.yaml")["services"].items()
        if "build" in service
    }


def test_every_metric_and_alert_is_in_the_manual():
    manual = (ROOT / "docs" / "operators" / "monitoring.md").read_text(encoding="utf-8")
    metrics = [m.name for m in Metrics().registry.collect() if m.name.startswith("storysofar_")]
    names = metrics + [rule["alert"] for rule in alerts()]
    assert [name for name in names if f"`{name}" not in manual] == []
