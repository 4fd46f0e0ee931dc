"""Fit the pair model, which decides what two reports have to do with each other.

It needs the `fit` extra. Run it once as it is, and then once with `--refine`, which goes on from
the weights written. It teaches the differences that one word makes, which whole days seldom show.
`scripts.score_threads` measures the result on the days held out.
"""

import argparse
import random
from functools import cache
from itertools import combinations
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.nn import functional

from scripts.adapters import descent
from scripts.threads import APART, read_days, written_days
from scripts.threads.network import PairNetwork
from storysofar.engine.language import rise
from storysofar.models import sentence_encoder
from storysofar.models.pair_features import differences

EPOCHS, LEARNING_RATE = 5, 2e-3
# The share of each adapter that is then kept. The whole is too sure of itself on new days.
KEPT = 0.7
# Refining reads the contrasts beside this share of the days, so that those are not forgotten.
REFINING_EPOCHS, REFINING_RATE, REHEARSED = 3, 6e-4, 0.25
# Each time a day is read, this share of its less common tokens become others, the same throughout.
# So the model cannot learn the day by its names.
DISGUISED, COMMON_TOKENS, TOKENS = 0.15, 4_000, 30_522
# How sharply the cosine alone must pick out a report's own thread, since it finds the candidates.
SHARPNESS = 12


class Batch:
    """One day's reports, and every pair of them."""

    def __init__(self, day, tokenizer):
        self.ids = [torch.tensor(tokenizer.encode(text, padding=None).ids) for text in day.texts]
        pairs = list(combinations(range(len(day.texts)), 2))
        self.first, self.second = torch.tensor(pairs).T
        texts = [(day.texts[one], day.texts[other]) for one, other in pairs]
        self.differences = torch.tensor([differences(*each) for each in texts]).float()
        self.rises = torch.tensor([rise(*each) for each in texts]).float()
        self.relations = torch.tensor([day.relation(*pair) for pair in pairs])
        steps = torch.tensor(day.steps)
        self.advance = (steps[self.second] - steps[self.first]).sign() * (self.relations != APART)

    def loss(self, network):
        ids = torch.arange(TOKENS)
        is_disguised = (ids >= COMMON_TOKENS) & (torch.rand(len(ids)) < DISGUISED)
        ids = torch.randint(COMMON_TOKENS, TOKENS, ids.shape).where(is_disguised, ids)
        pairs = self.first, self.second, self.differences, self.rises
        cosines, odds, newer = network([ids[row] for row in self.ids], *pairs)
        ordered = self.advance != 0
        relating = functional.cross_entropy(odds, self.relations, reduction="sum")
        ordering = functional.softplus(-newer[ordered] * self.advance[ordered]).sum()
        return relating + ordering + self._retrieving(cosines)

    def _retrieving(self, cosines):
        """How badly the cosines put each report's own thread ahead of the others."""
        odds = torch.full((len(self.ids),) * 2, -torch.inf)
        odds[self.first, self.second] = odds[self.second, self.first] = SHARPNESS * cosines
        own = torch.zeros_like(odds, dtype=torch.bool)
        own[self.first, self.second] = own[self.second, self.first] = self.relations != APART
        return -(odds.log_softmax(1).where(own, 0).sum(1) / own.sum(1).clamp(min=1)).sum()


def fit(epochs, rate, start=None):
    """Train a network. `epochs` lists the days to read in each epoch."""
    torch.manual_seed(0)
    tokenizer = Tokenizer.from_str(
        sentence_encoder.read(sentence_encoder.TOKENIZER_FILE).decode()
    ).compile()
    batch_of, rng = cache(lambda day: Batch(day, tokenizer)), random.Random(0)
    network = PairNetwork(len(differences("", "")))
    if start:
        network.restore(start)
    optimiser = torch.optim.AdamW(network.parameters())
    step = descent(network, optimiser, rate, sum(map(len, epochs)))
    for epoch, days in enumerate(epochs):
        total = 0.0
        for batch in map(batch_of, rng.sample(days, len(days))):
            total += step(batch.loss(network))
        print(f"epoch {epoch + 1}: loss {total / len(days):.1f}", flush=True)
    return network


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with us-press and Reuters-21578")
    parser.add_argument("--refine", action="store_true")
    parser.add_argument(
        "--to", type=Path, default=Path(sentence_encoder.__file__).with_name("pairs.npz")
    )
    arguments = parser.parse_args()
    days = [day for day in read_days(arguments.data) if not day.is_held_out]
    if arguments.refine:
        contrasts = [day for day in written_days("contrasts") if not day.is_held_out]
        rng, some = random.Random(0), int(REHEARSED * len(days))
        epochs = [contrasts + rng.sample(days, some) for _ in range(REFINING_EPOCHS)]
        start = dict(np.load(arguments.to))
        network = fit(epochs, REFINING_RATE, start)
        # Only half way, since the contrasts alone would make it too quick to part reports.
        network.restore({k: (start[k] / 2 + v / 2) for k, v in network.arrays().items()})
    else:
        network = fit([days] * EPOCHS, LEARNING_RATE)
        for up in network.encoder.up:
            up.data *= KEPT
    np.savez_compressed(arguments.to, **network.arrays())


if __name__ == "__main__":
    main()
