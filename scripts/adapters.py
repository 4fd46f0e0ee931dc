"""The sentence encoder in torch, with adapters to fit. `models/sentence_encoder.py` runs them."""

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from storysofar.models import sentence_encoder

WIDTH, HEADS, LAYERS = 384, 12, 6
RANK = 12


class AdaptedEncoder(nn.Module):
    """The pretrained encoder, read from its ONNX file, with a low-rank adapter on each matrix."""

    def __init__(self):
        super().__init__()
        file = sentence_encoder.read(sentence_encoder.MODEL_FILE)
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

    def named(self):
        """Each adapter's halves, by the byte of the encoder's file at which its matrix starts."""
        halves = {"down": self.down, "up": self.up}
        return {f"{n}_{at}": halves[n][i] for i, at in enumerate(self.offsets) for n in halves}

    def arrays(self, others):
        """The adapters and some `others`, to be saved. Half precision is enough."""
        arrays = {name: v.detach().half().numpy() for name, v in (others | self.named()).items()}
        return arrays | {"offsets": np.array(self.offsets)}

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


def descent(network, optimiser, rate, steps):
    """A function that takes one of the `steps` down a loss, and returns that loss as a number.

    The learning rate rises to `rate` over the first tenth of them, and then falls.
    """
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, steps, pct_start=0.1, anneal_strategy="linear"
    )

    def step(loss):
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        return loss.item()

    return step
