"""The reader in torch: the encoder with adapters, and an output for each label."""

import random
import re
from collections import Counter, defaultdict

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from scripts.adapters import WIDTH, AdaptedEncoder, descent
from storysofar.models import sentence_encoder
from storysofar.models.line_scoring_input import reader_input
from storysofar.models.line_scoring_model import OUTPUTS, SEPARATOR_ID

BATCH, LEARNING_RATE, DROPOUT = 16, 2e-3, 0.1
# An editor marks a line with the first of these that it has, so later ones are then unknown.
FAULTS = ("junk", "off", "date", "lean", "thin")
# Each time a line is read, this share of its names become others, so that it is not known by them.
DISGUISED = 0.3
# A capitalised word that more stories than this use is no name, but a word such as "Senate".
NAME_STORIES = 12

_CAPITALISED = re.compile(r"\b[A-Z][a-z]{2,}\b")


class ReaderNetwork(nn.Module):
    def __init__(self):
        super().__init__()
        self.encoder = AdaptedEncoder()
        self.output = nn.Linear(2 * WIDTH, len(OUTPUTS))

    def forward(self, rows):
        """Log odds, from the mean of the line's own tokens and the mean of its article's."""
        states, ids = self.encoder(rows), pad_sequence(rows, batch_first=True)
        is_own = (ids == SEPARATOR_ID).cumsum(1) == 0
        parts = is_own, ~is_own & (ids != 0)
        means = [(states * each[..., None]).sum(1) / each.sum(1, keepdim=True) for each in parts]
        return self.output(functional.dropout(torch.cat(means, 1), DROPOUT, self.training))

    def arrays(self):
        return self.encoder.arrays({"output": self.output.weight, "output_bias": self.output.bias})


def targets(label):
    """For each output that the label settles: whether it holds."""
    known = {}
    if label.mark:
        ruled_out = FAULTS if label.mark == "pass" else FAULTS[: FAULTS.index(label.mark) + 1]
        known |= {fault: fault == label.mark for fault in ruled_out}
    if label.grade is not None and label.mark != "off":  # which has no grade in this story
        known |= {f"grade {least}": label.grade >= least for least in (1, 2, 3)}
    if label.kind:
        known |= {kind: label.kind == kind for kind in ("comment", "preview")}
    return [float(known.get(name, "nan")) for name in OUTPUTS]


def fit(examples):
    torch.manual_seed(0)
    tokenizer = Tokenizer.from_str(
        sentence_encoder.read(sentence_encoder.TOKENIZER_FILE).decode()
    ).compile()
    texts = [reader_input(each.day, each.line) for each in examples]
    wanted = torch.tensor([targets(each.label) for each in examples])
    rng, names, network = random.Random(0), _names(examples, texts), ReaderNetwork()
    fully_labelled = [n for n, each in enumerate(examples) if None not in each.label]
    epochs = [_batches(some, texts, rng) for some in (range(len(texts)), fully_labelled)]
    optimiser = torch.optim.AdamW(network.parameters(), fused=True)
    step = descent(network, optimiser, LEARNING_RATE, sum(map(len, epochs)))
    for number, batches in enumerate(epochs, start=1):
        total = 0.0
        for batch in batches:
            disguised = (_disguised(texts[each], names, rng) for each in batch)
            odds = network([torch.tensor(tokenizer.encode(t, padding=None).ids) for t in disguised])
            known = ~wanted[batch].isnan()
            loss = functional.binary_cross_entropy_with_logits(odds[known], wanted[batch][known])
            total += step(loss)
        print(f"epoch {number}: loss {total / len(batches):.3f}", flush=True)
    return network.arrays()


def _batches(some, texts, rng):
    """Shuffled batches, each of texts of about the same length, which saves padding."""
    order = sorted(some, key=lambda each: len(texts[each]) * rng.uniform(0.7, 1.3))
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    return rng.sample(batches, len(batches))


def _names(examples, texts):
    stories, small = defaultdict(set), Counter(word for text in texts for word in text.split())
    for example, text in zip(examples, texts, strict=True):
        for word in _CAPITALISED.findall(text):
            stories[word].add(example.story)
    found = (w for w, each in stories.items() if len(each) <= NAME_STORIES and not small[w.lower()])
    return (names := sorted(found)), set(names)


def _disguised(text, names, rng):
    listed, known = names
    found = sorted(known.intersection(_CAPITALISED.findall(text)))
    others = {name: rng.choice(listed) for name in found if rng.random() < DISGUISED}
    return _CAPITALISED.sub(lambda word: others.get(word[0], word[0]), text)


def averaged(fits):
    """One reader from several that were fitted from the same start: the mean of their weights."""
    arrays = {"offsets": fits[0]["offsets"]}
    for name in ("output", "output_bias"):
        arrays[name] = np.mean([each[name].astype(float) for each in fits], axis=0)
    for at in arrays["offsets"]:
        # The mean of the products of their halves is the product of the halves set side by side.
        arrays[f"down_{at}"] = np.hstack([each[f"down_{at}"] for each in fits])
        arrays[f"up_{at}"] = np.vstack([each[f"up_{at}"] for each in fits]) / len(fits)
    return {name: v if name == "offsets" else v.astype(np.float16) for name, v in arrays.items()}
