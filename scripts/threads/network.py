"""The pair model in torch, for fitting. `storysofar/models/pairs.py` runs what it exports."""

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from storysofar.models import encoder

WIDTH, HEADS, LAYERS = 384, 12, 6
# Each adapter's rank; the lengths of a sentence's topic, a token's vector and the hidden layer.
RANK, TOPIC, TOKEN, HIDDEN = 12, 128, 96, 96
DROPOUT = 0.2


class AdaptedEncoder(nn.Module):
    """The pretrained encoder, read from its ONNX file, with a low-rank adapter on each matrix."""

    def __init__(self):
        super().__init__()
        file = encoder.read(encoder.MODEL_FILE)
        graph = onnx.load_from_string(file).graph
        stored = {each.name: each for each in graph.initializer}
        self.weights = {
            name: torch.tensor(onnx.numpy_helper.to_array(each)) for name, each in stored.items()
        }
        self.places, self.offsets = {}, []
        self.down, self.up = nn.ParameterList(), nn.ParameterList()
        for node in graph.node:
            if node.op_type == "MatMul" and node.input[1] in stored:
                name = ".".join(node.name.split("/")[1:-1])
                self.weights[name] = matrix = self.weights[node.input[1]].bfloat16()
                self.places[name] = len(self.offsets)
                self.offsets.append(file.index(stored[node.input[1]].raw_data))
                self.down.append(torch.randn(len(matrix), RANK) / len(matrix) ** 0.5)
                self.up.append(torch.zeros(RANK, matrix.shape[1]))

    def forward(self, rows):
        """A vector for each token of each row of ids. The rows are run end to end, unpadded."""
        weights, lengths = self.weights, [len(row) for row in rows]
        real = pad_sequence(rows, batch_first=True) != 0
        x = weights["embeddings.word_embeddings.weight"][torch.cat(rows)]
        x = x + weights["embeddings.position_embeddings.weight"][real.nonzero()[:, 1]]
        x = self._norm("embeddings", x + weights["embeddings.token_type_embeddings.weight"][0])
        # Padding points at any token, since the mask hides it.
        padded = pad_sequence(torch.arange(len(x)).split(lengths), batch_first=True)
        for layer in (f"encoder.layer.{n}" for n in range(LAYERS)):
            heads = (
                self._dense(f"{layer}.attention.self.{part}", x)[padded].unflatten(2, (HEADS, -1))
                for part in ("query", "key", "value")
            )
            attended = functional.scaled_dot_product_attention(
                *(each.transpose(1, 2) for each in heads), real[:, None, None]
            )
            x = self._add(f"{layer}.attention.output", x, attended.transpose(1, 2)[real].flatten(1))
            wide = functional.gelu(self._dense(f"{layer}.intermediate.dense", x))
            x = self._add(f"{layer}.output", x, wide)
        return x[padded] * real[..., None]

    def _dense(self, name, x):
        place, bias = self.places[name], self.weights[f"{name}.bias"]
        with torch.autocast("cpu", torch.bfloat16):
            adapted = x @ self.down[place] @ self.up[place]
            return torch.addmm(adapted, x, self.weights[name]).float() + bias

    def _add(self, name, x, inner):
        return self._norm(name, x + self._dense(f"{name}.dense", inner))

    def _norm(self, name, x):
        scale, shift = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, (WIDTH,), scale, shift, 1e-12)


class _Side:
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
            _Side(tokens[one], ids[one], ids[other])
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
        """Half precision is enough, and halves the file."""
        arrays = {name: value.detach().half().numpy() for name, value in self._named().items()}
        return arrays | {"offsets": np.array(self.encoder.offsets)}

    def restore(self, arrays):
        for name, value in self._named().items():
            value.data = torch.tensor(arrays[name]).float()

    def _named(self):
        named = {name: getattr(self, name).weight for name in ("topic", "token", "lateness")}
        named["rise"] = self.rise
        for name, layer in (("hidden", self.hidden), ("output", self.output)):
            named |= {name: layer.weight, f"{name}_bias": layer.bias}
        for place, offset in enumerate(self.encoder.offsets):
            named[f"down_{offset}"] = self.encoder.down[place]
            named[f"up_{offset}"] = self.encoder.up[place]
        return named
