"""Running the real steps one store call at a time: to crash between two, or to interleave them."""

import threading
from concurrent.futures import ThreadPoolExecutor


class Crash(BaseException):
    """A process dying: nothing in the product may catch it."""


class Watched:
    """A store that calls `before(name)` ahead of each of its methods."""

    def __init__(self, store, before):
        self._store, self._before = store, before

    def __getattr__(self, name):
        if not callable(part := getattr(self._store, name)):
            return part

        def call(*arguments, **options):
            self._before(name)
            return part(*arguments, **options)

        return call


def crash_at(step):
    """A `before` that lets `step` calls through and dies at the next."""
    remaining = iter(range(step))

    def before(name):
        if next(remaining, None) is None:
            raise Crash(name)

    return before


def crash_before(method):
    def before(name):
        if name == method:
            raise Crash(name)

    return before


def interleave(actors, rng):
    """Run each `actor(pause)` in a thread, one at a time, choosing who goes next at every pause."""
    turns = [threading.Semaphore(0) for _ in actors]
    paused, alive = threading.Semaphore(0), list(range(len(actors)))

    def play(number):
        def pause(_name=None):
            paused.release()
            turns[number].acquire()

        turns[number].acquire()
        try:
            actors[number](pause)
        finally:
            alive.remove(number)
            paused.release()

    with ThreadPoolExecutor(len(actors)) as pool:
        results = pool.map(play, range(len(actors)))
        while alive:
            # Long runs matter: the worst races need one actor to stall while another does much.
            number = rng.choice(alive)
            for _ in range(rng.choice([1, 1, 2, 5, 40])):
                if number in alive:
                    turns[number].release()
                    paused.acquire()
        list(results)
