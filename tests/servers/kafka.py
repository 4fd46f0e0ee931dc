"""Apache Kafka as one KRaft node, run from the jars that Maven fetches."""

import fcntl
import subprocess
from pathlib import Path

from tests.servers.process import Process, certificate, free_port, program

HERE = Path(__file__).parent
JARS = HERE.parents[1] / ".cache" / "kafka"
USER, PASSWORD = "newsdesk", "correct-horse"


class Kafka(Process):
    """Listens in the clear at `address`, and with TLS and SASL at `secure_address`."""

    def __init__(self, folder, properties=None):
        java = [program("java", "install Java 17 or later"), "-Xmx512m", "-XX:TieredStopAtLevel=1"]
        java += ["-XX:+UseSerialGC", "-cp", f"{_jars()}/*"]
        port, secure, controller = free_port(), free_port(), free_port()
        self.address, self.secure_address = f"127.0.0.1:{port}", f"127.0.0.1:{secure}"
        self.ca_file, key = certificate(folder)
        (folder / "keystore.pem").write_text(key.read_text() + self.ca_file.read_text())
        listeners = f"PLAINTEXT://{self.address},SASL_SSL://{self.secure_address}"
        settings = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.listener.names": "CONTROLLER",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "auto.create.topics.enable": "false",
            "group.initial.rebalance.delay.ms": 0,
            "group.min.session.timeout.ms": 1000,
            "log.cleaner.backoff.ms": 500,
            "broker.heartbeat.interval.ms": 500,
            "broker.session.timeout.ms": 4000,
            **(properties or {}),
            "log.dirs": folder / "data",
            "controller.quorum.voters": f"1@127.0.0.1:{controller}",
            "listeners": f"{listeners},CONTROLLER://127.0.0.1:{controller}",
            "advertised.listeners": listeners,
            "inter.broker.listener.name": "PLAINTEXT",
            "listener.security.protocol.map": "PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,"
            "SASL_SSL:SASL_SSL",
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": folder / "keystore.pem",
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.sasl_ssl.plain.sasl.jaas.config": "org.apache.kafka.common.security."
            f'plain.PlainLoginModule required user_{USER}="{PASSWORD}";',
        }
        config = folder / "server.properties"
        config.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        format_ = [
            "kafka.tools.StorageTool",
            "format",
            "-t",
            "c3Rvcnlzb2Zhci10ZXN0cw",
            "-c",
            config,
        ]
        subprocess.run([*java, *format_], check=True, capture_output=True)
        super().__init__([*java, "kafka.Kafka", config], folder / "kafka.log", port=port)


def _jars():
    JARS.mkdir(parents=True, exist_ok=True)
    pom, fetched = HERE / "pom.xml", JARS / "pom.xml"
    with pom.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Parallel test runs fetch once between them.
        if not fetched.exists() or fetched.read_text() != pom.read_text():
            maven = program("mvn", "try `apt install maven` or `brew install maven`")
            for stale in JARS.iterdir():
                stale.unlink()
            goal = ["dependency:copy-dependencies", f"-DoutputDirectory={JARS}"]
            subprocess.run([maven, "--quiet", "--batch-mode", "-f", pom, *goal], check=True)
            fetched.write_text(pom.read_text())
    return JARS
