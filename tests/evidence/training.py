"""`python -m tests.evidence.training` learns the detector's weights, and rewrites `weights.py`.

It first prints the precision and recall of a cross-validation, by which the threshold was chosen.
All the messages in `corrections/` are model-written and model-labelled. `independent` and
`held-out` were written without sight of the detector. `held-out` is only for measuring.
"""

import json
import textwrap
from collections import defaultdict
from pathlib import Path

import numpy as np

from statekeel.evidence import detection

FOLDER = Path(__file__).with_name("corrections")
THRESHOLD = 1.0  # In log odds.
PENALTY = 0.01
STEP = 0.25  # Weights are whole multiples of this, and most round to nothing.
FOLDS = 10


def messages(*names):
    paths = (FOLDER / f"{name}.jsonl" for name in names)
    return [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]


def learn(examples):
    """Logistic regression by AdaGrad, from pairs of a set of features and a label."""
    names = sorted({name for features, _ in examples for name in features})
    numbers = {name: number for number, name in enumerate(names)}
    cells = [
        (row, numbers[name]) for row, (each, _) in enumerate(examples) for name in sorted(each)
    ]
    rows, columns = np.array(cells).T
    values, labels = np.bincount(rows)[rows] ** -0.5, np.array([label for _, label in examples])
    weights, squares = np.zeros(len(names)), np.full(len(names), 1e-4)
    for _ in range(200):
        errors = 1 / (1 + np.exp(-np.bincount(rows, weights[columns] * values))) - labels
        slopes = np.bincount(columns, errors[rows] * values) + PENALTY * weights
        squares += slopes**2
        weights -= 2 * slopes / np.sqrt(squares)
    return {
        name: round(w / STEP) for name, w in zip(names, weights, strict=True) if abs(w) > 2 * STEP
    }


def example(message):
    clauses = detection.opening_of(message["text"])
    features = detection.features_of(clauses) if detection.may_correct(clauses) else None
    return features, message["correction"]


def cross_validated(examples):
    """Each example's score, under weights that were learned without it."""
    scores = np.full(len(examples), -np.inf)
    for fold in range(FOLDS):
        weights = learn([e for at, e in enumerate(examples) if at % FOLDS != fold and e[0]])
        for at in range(fold, len(examples), FOLDS):
            if features := examples[at][0]:
                total = sum(weights.get(each, 0) for each in features)
                scores[at] = STEP * total / len(features) ** 0.5
    return scores


def module(weights):
    features = defaultdict(list)
    for name, weight in sorted(weights.items(), key=lambda each: (-each[1], each[0])):
        features[weight].append(name)
    wrap = textwrap.TextWrapper(60, break_long_words=False, break_on_hyphens=False).wrap
    lines = [
        f"{weight} {line}" for weight, names in features.items() for line in wrap(" ".join(names))
    ]
    return "\n".join(
        [
            '"""The detector\'s weights. `python -m tests.evidence.training` writes this file.\n',
            'Each line has a weight, and then features that have it.\n"""\n',
            "from typing import Final\n",
            f"THRESHOLD: Final = {round(THRESHOLD / STEP)}",
            'WEIGHTS: Final = """\\',
            *lines,
            '"""\n',
        ]
    )


if __name__ == "__main__":
    examples = [*map(example, messages("training", "independent"))]
    scores, labels = cross_validated(examples), np.array([label for _, label in examples])
    others = len(messages("independent"))
    for name, part in (("training", slice(-others)), ("independent", slice(-others, None))):
        for threshold in (0.25, 0.5, 0.75, 1, 1.5):
            found, truth = scores[part] >= threshold, labels[part]
            print(name, threshold, f"{truth[found].mean():.2f} {found[truth].mean():.2f}")
    text = module(learn([each for each in examples if each[0]]))
    Path(detection.__file__).with_name("weights.py").write_text(text, "utf-8")
