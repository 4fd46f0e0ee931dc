# docs/monitoring.md says what to do about each alert.
groups:
  - name: storysofar
    rules:
      - alert: WorkerDown
        expr: up{job="storysofar"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.service }} at {{ $labels.instance }} does not answer."

      # A stopped container leaves DNS, so it is absent rather than down.
      - alert: ServiceMissing
        expr: |
          absent(storysofar_healthy{service="consumer"})
          or absent(storysofar_healthy{service="scheduler"})
          or absent(storysofar_healthy{service="web"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No {{ $labels.service }} is running."

      - alert: WorkerStuck
        expr: storysofar_healthy == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.service }} at {{ $labels.instance }} is stuck."

      # Every scheduler reports the whole store, and consumers report 0: hence max, not sum.
      - alert: TimelinesStale
        expr: max(storysofar_oldest_wait_seconds) > 120
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "An article has waited {{ $value | humanizeDuration }} to be ranked."

      - alert: ConsumersBehind
        expr: sum(storysofar_consumer_lag) > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} records are unread."

      - alert: StoriesFailing
        expr: max(storysofar_failing_stories) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Stories that cannot be published: {{ $value }}."

      - alert: RevisionsUndelivered
        expr: max(storysofar_undelivered_revisions) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Revisions not yet on the topic: {{ $value }}."

      # The floor keeps one bad record on a quiet night from raising it.
      - alert: ManyRejections
        expr: |
          sum(rate(storysofar_records_total{outcome="rejected"}[10m]))
          / sum(rate(storysofar_records_total[10m])) > 0.1
          and sum(increase(storysofar_records_total{outcome="rejected"}[10m])) >= 10
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of records are rejected."

      # A consumer finds the gap as it starts, often before its first scrape, and increase()
      # misses a counter that is born above zero.
      - alert: RecordsExpired
        expr: |
          sum(storysofar_expired_records_total
            unless storysofar_expired_records_total offset 1h) > 0
          or sum(increase(storysofar_expired_records_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Kafka deleted records before they were read."

      - alert: StoreLost
        expr: |
          sum(storysofar_store_losses_total unless storysofar_store_losses_total offset 1h) > 0
          or sum(increase(storysofar_store_losses_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "The store was emptied or went back."
