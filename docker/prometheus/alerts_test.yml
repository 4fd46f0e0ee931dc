# Run by `promtool test rules`. Series have one sample a minute.
rule_files: [alerts.yml]

tests:
  - name: a busy deployment with brief backlogs and a few bad records raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="storysofar", service="web"}', values: 1x18 0 1}
      - {series: 'storysofar_healthy{service="consumer"}', values: 1x20}
      - {series: 'storysofar_healthy{service="scheduler"}', values: 1x20}
      - {series: 'storysofar_healthy{service="web"}', values: 1x20}
      - {series: 'storysofar_oldest_wait_seconds{service="scheduler"}', values: 70x20}
      - {series: 'storysofar_oldest_wait_seconds{service="web"}', values: 70x20}
      - {series: storysofar_consumer_lag, values: 0x15 5000x4}
      - {series: storysofar_undelivered_revisions, values: 0x17 3x2}
      - {series: storysofar_expired_records_total, values: 0x20}
      - {series: 'storysofar_records_total{outcome="accepted"}', values: 0+100x20}
      - {series: 'storysofar_records_total{outcome="rejected"}', values: 0+2x20}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 20m, exp_samples: []}

  - name: a silent worker, a stuck worker and a vanished service are each named
    interval: 1m
    input_series:
      - {series: 'up{job="storysofar", service="consumer", instance="a"}', values: 0x5}
      - {series: 'storysofar_healthy{service="consumer", instance="b"}', values: 0x5}
      - {series: 'storysofar_healthy{service="web", instance="c"}', values: 1x5}
      - {series: 'storysofar_healthy{service="scheduler", instance="d"}', values: 1 stale}
    alert_rule_test:
      - alertname: WorkerDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, job: storysofar, service: consumer, instance: a}
            exp_annotations: {summary: consumer at a does not answer.}
      - alertname: WorkerStuck
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, service: consumer, instance: b}
            exp_annotations: {summary: consumer at b is stuck.}
      - alertname: ServiceMissing
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, service: scheduler}
            exp_annotations: {summary: No scheduler is running.}

  - name: what two schedulers report is counted once, and the lag of two consumers is added
    interval: 1m
    input_series:
      - {series: 'storysofar_oldest_wait_seconds{service="scheduler"}', values: 300x10}
      - {series: 'storysofar_oldest_wait_seconds{service="web"}', values: 300x10}
      - {series: 'storysofar_oldest_wait_seconds{service="consumer"}', values: 0x10}
      - {series: 'storysofar_failing_stories{service="scheduler"}', values: 2x10}
      - {series: 'storysofar_failing_stories{service="web"}', values: 2x10}
      - {series: 'storysofar_undelivered_revisions{service="scheduler"}', values: 7x10}
      - {series: 'storysofar_undelivered_revisions{service="web"}', values: 7x10}
      - {series: 'storysofar_consumer_lag{instance="a"}', values: 600x10}
      - {series: 'storysofar_consumer_lag{instance="b"}', values: 600x10}
    alert_rule_test:
      - alertname: TimelinesStale
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: An article has waited 5m 0s to be ranked.}
      - alertname: StoriesFailing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Stories that cannot be published: 2."}
      - alertname: RevisionsUndelivered
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Revisions not yet on the topic: 7."}
      - alertname: ConsumersBehind
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 1200 records are unread.}

  - name: a broken feed is reported with its share of the records
    interval: 1m
    input_series:
      - {series: 'storysofar_records_total{outcome="accepted"}', values: 0+30x20}
      - {series: 'storysofar_records_total{outcome="rejected"}', values: 0+10x20}
    alert_rule_test:
      - alertname: ManyRejections
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 25% of records are rejected.}

  - name: one bad record on a quiet night is not
    interval: 1m
    input_series:
      - {series: 'storysofar_records_total{outcome="rejected"}', values: 0x12 1x7}
    alert_rule_test:
      - {alertname: ManyRejections, eval_time: 20m, exp_alerts: []}

  - name: lost records are reported for an hour, even if found before the first scrape
    interval: 1m
    input_series:
      - {series: storysofar_expired_records_total, values: 40x99 55x10}
    alert_rule_test:
      - alertname: RecordsExpired
        eval_time: 1m
        exp_alerts: &expired
          - exp_labels: {severity: critical}
            exp_annotations: {summary: Kafka deleted records before they were read.}
      - {alertname: RecordsExpired, eval_time: 90m, exp_alerts: []}
      - {alertname: RecordsExpired, eval_time: 105m, exp_alerts: *expired}

  - name: a lost store is reported for an hour
    interval: 1m
    input_series:
      - {series: storysofar_store_losses_total, values: 0x70 1x80}
    alert_rule_test:
      - {alertname: StoreLost, eval_time: 65m, exp_alerts: []}
      - alertname: StoreLost
        eval_time: 72m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: The store was emptied or went back.}
      - {alertname: StoreLost, eval_time: 140m, exp_alerts: []}
