from storysofar.consumers.process_pool import ProcessPool


def test_a_containers_quota_bounds_the_number_of_processes(monkeypatch):
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(64)), raising=False)
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda _: 3)
    assert ProcessPool(None).processes == 3
