"""The pair model in torch, for fitting. `models/sentence_pair_model.py` runs what it exports."""

import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from scripts.adapters import WIDTH, AdaptedEncoder

# The lengths of a sentence's topic, a token's vector and the hidden layer.
TOPIC, TOKEN, HIDDEN = 128, 96, 96
DROPOUT = 0.2


class _SharedAndUniqueTokens:
    """One sentence of each pair, parted into the tokens that the other has too, and its own."""

    def __init__(self, tokens, ids, others):
        is_shared = (ids[:, :, None] == others[:, None]).any(2)
        own, shared = (each & (ids != 0) for each in (~is_shared, is_shared))
        self.count = own.sum(1, keepdim=True) + 1
        self.own = (tokens * own[..., None]).sum(1) / self.count
        self.shared = (tokens * shared[..., None]).sum(1) / shared.sum(1, keepdim=True)
        self.units = functional.normalize(tokens, dim=2) * own[..., None]


class PairNetwork(nn.Module):
    def __init__(self, features):
        super().__init__()
        self.encoder = AdaptedEncoder()
        self.topic = nn.Linear(WIDTH, TOPIC, bias=False)
        self.token = nn.Linear(WIDTH, TOKEN, bias=False)
        self.lateness = nn.Linear(WIDTH, 1, bias=False)
        for layer in (self.topic, self.token):
            nn.init.orthogonal_(layer.weight)
        plain = 3 + features
        self.hidden = nn.Linear(3 * TOKEN + plain, HIDDEN)
        self.output = nn.Linear(HIDDEN + plain, 4)
        self.rise = nn.Parameter(torch.ones(()))
        with torch.no_grad():  # From the start, low cosines mean another thread.
            self.output.weight[0, HIDDEN : HIDDEN + 3] = torch.tensor([-6, -4, -2])
            self.output.bias[0] = 8

    def forward(self, rows, first, second, differences, rises):
        """For each pair: its cosine, the odds of each relation, and that the second is newer."""
        states, ids = self.encoder(rows), pad_sequence(rows, batch_first=True)
        means = states.sum(1) / (ids != 0).sum(1, keepdim=True)
        topics, tokens = functional.normalize(self.topic(means)), self.token(states)
        ours, theirs = (
            _SharedAndUniqueTokens(tokens[one], ids[one], ids[other])
            for one, other in ((first, second), (second, first))
        )
        matches = ours.units @ theirs.units.transpose(1, 2)
        cosines = [
            (topics[first] * topics[second]).sum(1),
            functional.cosine_similarity(ours.own, theirs.own),
            (matches.amax(2).relu().sum(1) + matches.amax(1).relu().sum(1))
            / (ours.count + theirs.count)[:, 0],
        ]
        plain = torch.cat([torch.stack(cosines, 1), differences], 1)
        compared = [
            (ours.own - theirs.own).abs(),
            ours.own * theirs.own,
            ours.shared + theirs.shared,
        ]
        dropped = functional.dropout(torch.cat(compared, 1), DROPOUT, self.training)
        hidden = self.hidden(torch.cat([dropped, plain], 1)).relu()
        lateness = self.lateness(means)[:, 0]
        newer = lateness[second] - lateness[first] + self.rise * rises
        return cosines[0], self.output(torch.cat([hidden, plain], 1)), newer

    def arrays(self):
        return self.encoder.arrays(self._named())

    def restore(self, arrays):
        for name, value in (self._named() | self.encoder.named()).items():
            value.data = torch.tensor(arrays[name]).float()

    def _named(self):
        named = {name: getattr(self, name).weight for name in ("topic", "token", "lateness")}
        named["rise"] = self.rise
        for name, layer in (("hidden", self.hidden), ("output", self.output)):
            named |= {name: layer.weight, f"{name}_bias": layer.bias}
        return named
