import shutil
from contextlib import ExitStack
from pathlib import Path

import redis

from tests.servers.process import Process, free_port, program, wait_for

DURABLE = ["--appendonly", "yes", "--appendfsync", "always"]
QUICK = ["--appendonly", "yes", "--appendfsync", "no"]
INSTALLED = "redis-server", "try `apt install redis-server` or `brew install redis`"
OLDEST = (
    str(Path(__file__).parents[2] / ".cache/oldest-redis/bin/redis-server"),
    "run `micromamba create --prefix .cache/oldest-redis --channel conda-forge redis-server=6.2`",
)


class Redis(Process):
    def __init__(self, folder, options=DURABLE, oldest=False):
        server = program(*(OLDEST if oldest else INSTALLED))
        port = free_port()
        local = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""]
        super().__init__([server, *options, *local], folder / "redis.log", port=port)
        self.url = f"redis://127.0.0.1:{port}"

    def call(self, *words):
        with redis.Redis.from_url(self.url) as client:
            return client.execute_command(*words)

    def flush(self):
        self.call("FLUSHALL")

    def back_up(self):
        """Returns a function that puts the keys back in one step, as clients see a restore."""
        dumps = {key: self.call("DUMP", key) for key in self.call("KEYS", "*")}

        def put_back():
            with redis.Redis.from_url(self.url) as client:
                transaction = client.pipeline().flushall()
                for key, dump in dumps.items():
                    transaction.restore(key, 0, dump)
                transaction.execute()

        return put_back

    def snapshot(self):
        self.call("SAVE")
        return (self.log.parent / "dump.rdb").read_bytes()

    def restore(self, snapshot):
        """As the manual says: with its log turned on, Redis would not read the snapshot."""
        self.kill()
        shutil.rmtree(self.log.parent / "appendonlydir", ignore_errors=True)
        (self.log.parent / "dump.rdb").write_bytes(snapshot)
        usual, self.command = self.command, [*self.command, "--appendonly", "no"]
        self.start()
        self.command = usual
        wait_for(lambda: not self.call("INFO")["loading"])
        self.call("CONFIG", "SET", "appendonly", "yes")
        wait_for(lambda: not self.call("INFO")["aof_rewrite_in_progress"])


class RedisCluster(ExitStack):
    """Three primaries, each with a third of the slots."""

    SLOTS = ((0, 5460), (5461, 10922), (10923, 16383))

    def __init__(self, folder):
        super().__init__()
        self.buses = [free_port() for _ in self.SLOTS]
        self.nodes = []
        for bus in self.buses:
            (home := folder / str(bus)).mkdir()
            options = [*QUICK, "--cluster-enabled", "yes", "--cluster-port", bus]
            self.nodes.append(Redis(home, options))
        self.url = self.nodes[0].url

    def __enter__(self):
        for node, slots in zip(self.nodes, self.SLOTS, strict=True):
            self.enter_context(node).call("CLUSTER", "ADDSLOTSRANGE", *slots)
            node.call("CLUSTER", "MEET", "127.0.0.1", self.nodes[0].port, self.buses[0])
        wait_for(lambda: all(b"state:ok" in n.call("CLUSTER", "INFO") for n in self.nodes))
        return self

    def flush(self):
        for node in self.nodes:
            node.flush()
