# Each alert is a kind of trouble that /ops names. The workers decide what counts as one, so the
# page and the alerts agree; `for` only keeps a passing fault from paging anyone.
# Every worker reports the whole deployment: hence max. See docs/operators/monitoring.md.
groups:
  - name: storysofar
    rules:
      - alert: StoreUnreachable
        expr: max(storysofar_trouble{kind="StoreUnreachable"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "A worker cannot reach the store."

      - alert: StoreLost
        expr: max(storysofar_trouble{kind="StoreLost"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "The store was emptied or went back."

      # A stopped container leaves DNS, so it is absent rather than down.
      - alert: ServiceMissing
        expr: |
          absent(storysofar_healthy{service="consumer"})
          or absent(storysofar_healthy{service="scheduler"})
          or absent(storysofar_healthy{service="web"})
          or on () max(storysofar_trouble{kind="ServiceMissing"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ with $labels.service }}No {{ . }} is running.{{ else }}A worker has gone, and nothing does its work.{{ end }}"

      - alert: WorkerStuck
        expr: |
          storysofar_healthy == 0
          or on () max(storysofar_trouble{kind="WorkerStuck"}) > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ with $labels.instance }}{{ $labels.service }} at {{ . }}{{ else }}A worker{{ end }} is stuck."

      - alert: StoriesFailing
        expr: max(storysofar_trouble{kind="StoriesFailing"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A story cannot be published."

      - alert: RevisionsUndelivered
        expr: max(storysofar_trouble{kind="RevisionsUndelivered"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Revisions have not reached Kafka."

      - alert: ConsumersBehind
        expr: max(storysofar_trouble{kind="ConsumersBehind"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Records are waiting in Kafka."

      - alert: TimelinesStale
        expr: max(storysofar_trouble{kind="TimelinesStale"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Articles are waiting to be ranked."

      - alert: FeedsFailing
        expr: max(storysofar_trouble{kind="FeedsFailing"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A feed is failing."

      - alert: StoriesIncomplete
        expr: max(storysofar_trouble{kind="StoriesIncomplete"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Filling a story from the archive was cut short."

      - alert: RecordsExpired
        expr: max(storysofar_trouble{kind="RecordsExpired"}) > 0
        labels: {severity: critical}
        annotations:
          summary: "Kafka deleted records before they were read."

      - alert: AlertsFailing
        expr: max(storysofar_trouble{kind="AlertsFailing"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A subscriber's destination is not taking its alerts."

      - alert: LanguageModelFailing
        expr: max(storysofar_trouble{kind="LanguageModelFailing"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The language model is not answering, so the built-in reader stands in."

      - alert: ManyRejections
        expr: max(storysofar_trouble{kind="ManyRejections"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Many records are being rejected."

      - alert: WorkerDown
        expr: |
          up{job="storysofar"} == 0
          or on () max(storysofar_trouble{kind="WorkerDown"}) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ with $labels.instance }}{{ $labels.service }} at {{ . }}{{ else }}A worker{{ end }} does not answer."
