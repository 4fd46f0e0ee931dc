"""Every measure of one timeline against its reference, and their averages over a dataset."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, pairwise
from statistics import fmean, pstdev

from storysofar.evaluation.date_aligned_rouge import align, matched_share
from storysofar.evaluation.reference_readers import SentencesByDay
from storysofar.evaluation.rouge import RougeOverlap, RougeStemmer, ngram_counts, rouge_n, rouge_s

# WILSON, section 2.2.2: an entry this many days either side of a reference day covers it.
COVERAGE_DAYS = 3


@dataclass(frozen=True, slots=True)
class Scores:
    overlaps: dict[str, RougeOverlap]  # Date-F1 and each ROUGE, before F1 is taken
    date_coverage: float
    uniformity: float


def score(predicted: SentencesByDay, reference: SentencesByDay, stems: RougeStemmer) -> Scores:
    ours = {day: stems.joined(predicted[day]) for day in sorted(predicted)}
    theirs = {day: stems.joined(reference[day]) for day in sorted(reference)}
    our_text, their_text = list(chain(*ours.values())), list(chain(*theirs.values()))
    same = {day: day for day in predicted if day in reference}
    pairings = {
        "agree": (same, same),
        "align": (align(predicted, reference), align(reference, predicted)),
    }

    overlaps = {"date_f1": RougeOverlap.of(len(same), len(predicted), len(reference))}
    for n in (1, 2):
        overlaps[f"concat_r{n}"] = rouge_n(our_text, their_text, n)
        our_grams = {day: ngram_counts(text, n) for day, text in ours.items()}
        their_grams = {day: ngram_counts(text, n) for day, text in theirs.items()}
        for name, (our_partners, their_partners) in pairings.items():
            overlaps[f"{name}_r{n}"] = RougeOverlap(
                precision=matched_share(our_grams, their_grams, our_partners),
                recall=matched_share(their_grams, our_grams, their_partners),
            )
    overlaps["concat_rs"] = rouge_s(our_text, their_text)
    return Scores(overlaps, date_coverage(predicted, reference), uniformity(predicted))


def average(scores: Sequence[Scores]) -> dict[str, float]:
    """F1 of the mean precision and the mean recall, as in the papers, and not a mean of F1s."""
    figures = {}
    for name in scores[0].overlaps:
        precisions, recalls = zip(*(each.overlaps[name] for each in scores), strict=True)
        figures[name] = RougeOverlap(fmean(precisions), fmean(recalls)).f1
    figures["date_coverage"] = fmean([each.date_coverage for each in scores])
    figures["uniformity"] = fmean([each.uniformity for each in scores])
    return figures


def date_coverage(predicted: Collection[date], reference: Collection[date]) -> float:
    """The share of reference days that have an entry on or near them."""
    return fmean(
        any(abs(day - wanted).days <= COVERAGE_DAYS for day in predicted) for wanted in reference
    )


def uniformity(days: Collection[date]) -> float:
    """WILSON's Definition 3: the standard deviation of the gaps, in days. Lower is more even.

    The paper's sum runs over T gaps between T dates; there are T - 1.
    """
    gaps = [(later - earlier).days for earlier, later in pairwise(sorted(days))]
    return pstdev(gaps) if gaps else 0.0
