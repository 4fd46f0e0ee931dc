# Run by `promtool test rules`. Series have one sample a minute.
rule_files: [alerts.yml]

tests:
  - name: faults that pass within a minute or two raise nothing
    interval: 1m
    input_series:
      - {series: 'up{job="storysofar", service="web"}', values: 1x18 0 1}
      - {series: 'storysofar_healthy{service="consumer"}', values: 1x20}
      - {series: 'storysofar_healthy{service="scheduler"}', values: 1x20}
      - {series: 'storysofar_healthy{service="web"}', values: 1x20}
      - {series: 'storysofar_trouble{kind="FeedsFailing"}', values: 0x18 1 1}
      - {series: 'storysofar_trouble{kind="ConsumersBehind"}', values: 0x18 1 1}
      - {series: 'storysofar_trouble{kind="StoreLost"}', values: 0x20}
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

  - name: each trouble that the workers report raises its alert once, until it is over
    interval: 1m
    input_series:
      - {series: 'storysofar_healthy{service="consumer"}', values: 1x20}
      - {series: 'storysofar_healthy{service="scheduler"}', values: 1x20}
      - {series: 'storysofar_healthy{service="web"}', values: 1x20}
      - {series: 'storysofar_trouble{kind="StoreLost", service="consumer"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="StoreUnreachable", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="StoreLost", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="ServiceMissing", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="WorkerStuck", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="StoriesFailing", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="RevisionsUndelivered", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="ConsumersBehind", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="TimelinesStale", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="FeedsFailing", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="AlertsFailing", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="StoriesIncomplete", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="RecordsExpired", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="LanguageModelFailing", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="ManyRejections", service="web"}', values: 1x12 0x7}
      - {series: 'storysofar_trouble{kind="WorkerDown", service="web"}', values: 1x12 0x7}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 15m, exp_samples: []}
    alert_rule_test:
      - alertname: StoreUnreachable
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "A worker cannot reach the store."}
      - alertname: StoreLost
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "The store was emptied or went back."}
      - alertname: ServiceMissing
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "A worker has gone, and nothing does its work."}
      - alertname: WorkerStuck
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "A worker is stuck."}
      - alertname: StoriesFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A story cannot be published."}
      - alertname: RevisionsUndelivered
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Revisions have not reached Kafka."}
      - alertname: ConsumersBehind
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Records are waiting in Kafka."}
      - alertname: TimelinesStale
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Articles are waiting to be ranked."}
      - alertname: FeedsFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A feed is failing."}
      - alertname: AlertsFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A subscriber's destination is not taking its alerts."}
      - alertname: StoriesIncomplete
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Filling a story from the archive was cut short."}
      - alertname: RecordsExpired
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: "Kafka deleted records before they were read."}
      - alertname: LanguageModelFailing
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "The language model is not answering, so the built-in reader stands in."}
      - alertname: ManyRejections
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Many records are being rejected."}
      - alertname: WorkerDown
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "A worker does not answer."}
