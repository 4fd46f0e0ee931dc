"""Write the graph that runs the sentence encoder in 8-bit integers, and the layout that fills it.

python -m scripts.encoder_graph

The graph holds no weights. `models/encoder_network.py` takes them from the published file, adds
any adapters, and rounds them. This needs the package `onnx`, which is in the extra `fit`.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import InferenceSession
from tokenizers import Tokenizer

from storysofar import sample
from storysofar.engine.language import body_sentences
from storysofar.formats.input_reading import read_file
from storysofar.models import encoder_network, sentence_encoder
from storysofar.models.encoder_network import LAYERS, PRODUCTS

WIDTH, HEADS = 384, 12


def published_names(graph):
    """Each weight's name in the published graph, by the name that it has in the model's code."""
    stored = {each.name for each in graph.initializer}
    products = (node for node in graph.node if node.op_type == "MatMul" and node.input[1] in stored)
    matrices = {".".join(node.name.split("/")[1:-1]): node.input for node in products}
    return {name: name for name in stored if "::" not in name}, matrices


def channel_scales(model, inputs):
    """How much to shrink each channel of each of these tensors before it is rounded.

    A few channels are far larger than the rest, and would leave those only a few of the 256 steps.
    Half of the excess, by its logarithm, is moved into the weights (Xiao et al., SmoothQuant).
    """
    names = sorted(set(inputs.values()))
    model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    session = InferenceSession(model.SerializeToString())
    file = sentence_encoder.read(sentence_encoder.TOKENIZER_FILE)
    tokenizer, peaks = Tokenizer.from_str(file.decode()).compile(), []
    for record in read_file(sample.FIRST_DAY):
        for *_, text in body_sentences(record.item.text):
            ids = np.array([tokenizer.encode(text, padding=None).ids])
            given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
            peaks.append([abs(each[0]).max(axis=0) for each in session.run(names, given)])
    usual = dict(zip(names, (np.mean(each, 0) for each in zip(*peaks, strict=True)), strict=True))
    return {
        name: np.maximum(usual[tensor] / np.median(usual[tensor]), 1) ** 0.5
        for name, tensor in inputs.items()
    }


class Graph:
    """A graph being written, whose weights are declared as external."""

    def __init__(self):
        self.nodes, self.weights = [], []

    def node(self, kind, *inputs, outputs=1, **attributes):
        names = [f"{len(self.nodes)}.{n}" for n in range(outputs)]
        domain, _, kind = kind.rpartition(".")
        self.nodes.append(helper.make_node(kind, inputs, names, domain=domain, **attributes))
        return names if outputs > 1 else names[0]

    def weight(self, name, *shape, kind=TensorProto.FLOAT):
        tensor = TensorProto(name=name, dims=shape, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        tensor.external_data.add(key="location", value="supplied")
        self.weights.append(tensor)
        return name

    def product(self, name, x, rows, columns):
        return self.node(
            "com.microsoft.DynamicQuantizeMatMul",
            self.node("Mul", x, self.weight(f"{name}.shrink", rows)),
            self.weight(f"{name}.weight", rows, columns, kind=TensorProto.INT8),
            self.weight(f"{name}.step", columns),
            "",
            self.weight(f"{name}.bias", columns),
        )

    def norm(self, name, x):
        parts = (self.weight(f"{name}.LayerNorm.{part}", WIDTH) for part in ("weight", "bias"))
        return self.node("LayerNormalization", x, *parts, epsilon=1e-12)

    def constant(self, value, kind=np.int64):
        return self.node("Constant", value=numpy_helper.from_array(np.array(value, kind)))

    def attention(self, fused):
        """The softmax is spelled out, because the built-in one's last bit varies by processor.

        Rounding to 8 bits would magnify that into a difference in the second decimal place.
        """
        heads = self.node("Reshape", fused, self.constant([-1, 3 * HEADS, WIDTH // HEADS]))
        heads = self.node("Transpose", heads, perm=[1, 0, 2])
        query, key, value = self.node("Split", heads, outputs=3, num_outputs=3)
        odds = self.node("MatMul", query, self.node("Transpose", key, perm=[0, 2, 1]))
        odds = self.node("Mul", odds, self.constant((WIDTH // HEADS) ** -0.5, np.float32))
        last = self.constant([-1])
        shares = self.node("Exp", self.node("Sub", odds, self.node("ReduceMax", odds, last)))
        total = self.node("ReduceSum", shares, last)
        mean = self.node("Div", self.node("MatMul", shares, value), total)
        by_token = self.node("Transpose", mean, perm=[1, 0, 2])
        return self.node("Reshape", by_token, self.constant([-1, WIDTH]))

    def layer(self, name, x):
        fused = self.product(f"{name}.attend", x, WIDTH, 3 * WIDTH)
        mixed = self.product(f"{name}.mix", self.attention(fused), WIDTH, WIDTH)
        x = self.norm(f"{name}.attention.output", self.node("Add", x, mixed))
        wide = self.node("com.microsoft.Gelu", self.product(f"{name}.widen", x, WIDTH, 4 * WIDTH))
        narrow = self.product(f"{name}.narrow", wide, 4 * WIDTH, WIDTH)
        return self.norm(f"{name}.output", self.node("Add", x, narrow))


def network():
    graph = Graph()
    x = graph.norm("embeddings", "embedded")
    for layer in LAYERS:
        x = graph.layer(layer, x)
    ends = (
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, ["tokens", WIDTH])]
        for name in ("embedded", x)
    )
    versions = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
    whole = helper.make_graph(graph.nodes, "encoder", *ends, graph.weights)
    return helper.make_model(whole, opset_imports=versions, ir_version=9)


def main():
    file = sentence_encoder.read(sentence_encoder.MODEL_FILE)
    model = onnx.load_from_string(file)
    names, matrices = published_names(model.graph)
    names |= {f"{name}.weight": matrix for name, (_, matrix) in matrices.items()}
    stored = {each.name: each for each in model.graph.initializer}
    layout = {
        name: np.array([file.index(stored[each].raw_data), *stored[each].dims])
        for name, each in sorted(names.items())
    }
    inputs = {
        f"{layer}.{name}.scale": matrices[f"{layer}.{parts[0]}"][0]
        for layer in LAYERS
        for name, parts in PRODUCTS.items()
    }
    scales = {name: v.astype(np.float16) for name, v in channel_scales(model, inputs).items()}
    np.savez_compressed(encoder_network.LAYOUT, **layout, **scales)
    encoder_network.GRAPH.write_bytes(network().SerializeToString())


if __name__ == "__main__":
    main()
