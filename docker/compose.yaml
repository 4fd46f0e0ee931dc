# One machine's worth of the streaming deployment. See docs/operators/operations.md.
name: storysofar

x-worker: &worker
  build: {context: .., dockerfile: docker/Dockerfile}
  restart: unless-stopped
  read_only: true
  # For what is too large to wait in memory: an import, or a file's records with ambiguous dates.
  tmpfs: [/tmp]
  stop_grace_period: 60s
  environment: &settings
    STORYSOFAR_KAFKA: kafka:19092
    STORYSOFAR_STORE: redis://redis:6379
    STORYSOFAR_HOST: 0.0.0.0
    STORYSOFAR_METRICS_PORT: "9100"
    # These three are passed on from your shell, if they are set there.
    STORYSOFAR_LLM_URL:
    STORYSOFAR_LLM_MODEL:
    STORYSOFAR_LLM_KEY:
    STORYSOFAR_LLM_CACHE: /tmp/llm
  depends_on:
    kafka: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:9100/healthz')"]
    interval: 10s
    start_period: 20s

services:
  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, "localhost:19092"]
      interval: 15s
      timeout: 15s
      start_period: 30s

  redis:
    image: redis:7.4-alpine
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    ports: ["127.0.0.1:6379:6379"]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

  consumer:
    <<: *worker
    command: [consume]

  scheduler:
    <<: *worker
    command: [schedule]

  web:
    <<: *worker
    command: [serve]
    environment:
      <<: *settings
      STORYSOFAR_PORT: "8000"
      STORYSOFAR_TOKEN: ${STORYSOFAR_TOKEN:?set a token for editors and operators}
    ports: ["127.0.0.1:8000:8000"]

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]
      interval: 10s

  grafana:
    image: grafana/grafana:12.3.1
    restart: unless-stopped
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
    environment:
      # Read-only, with both ways to log in closed, so that the default password opens nothing.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_BASIC_ENABLED: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/storysofar.json
    depends_on:
      prometheus: {condition: service_healthy}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 10s
      start_period: 30s

volumes:
  kafka:
  redis:
  prometheus:
