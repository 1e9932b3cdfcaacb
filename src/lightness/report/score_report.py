"""The report of ``score``."""

from lightness.report.document import Document
from lightness.report.methods import models_sentences, references, software_sentence
from lightness.report.model_sections import model_finding, model_sections
from lightness.scoring.scores import Scores


def score_report(scores: Scores, seed: int) -> Document:
    study, basis = scores.reading.study, scores.basis
    methods = f"{models_sentences(scores)} {software_sentence()}"
    return Document(
        f"Models on {study.name}",
        f"{study.settings.title}. {study.settings.note}".lstrip(". "),
        [model_finding(scores), basis.description],
        sorted(model_sections(scores), key=lambda section: section.diagnostic),
        simulated=basis.simulated,
        record={
            "study": study.name,
            "reading": scores.reading.description,
            "weights": basis.weighting,
            "seed": seed,
        },
        methods=methods,
        references=references(methods),
        label=study.label,
    )
