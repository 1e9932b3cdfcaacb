"""The report of ``score``."""

from lightness.report.document import Document
from lightness.report.methods import software_sentence
from lightness.report.model_methods import model_record, model_references, models_sentences
from lightness.report.model_sections import model_finding, model_sections
from lightness.report.references import references
from lightness.scoring.scores import Scores


def score_report(scores: Scores) -> Document:
    study, human = scores.study, scores.human
    methods = f"{models_sentences(scores)} {software_sentence()}"
    caution = study.dataset.description.caution if study.dataset and human.dataset else ""
    return Document(
        f"Models on {study.name}",
        f"{study.settings.title}. {study.settings.note}".lstrip(". "),
        list(filter(None, [model_finding(scores), human.description])),
        sorted(model_sections(scores, panels=True), key=lambda section: section.diagnostic),
        notes=[caution] if caution else [],
        simulated=human.simulated,
        record={
            "study": study.name,
            **model_record(scores),
            "weights": human.weighting,
            "seed": scores.presentation.seed,
        },
        methods=methods,
        references=references(methods, model_references(scores)),
        label=study.label,
    )
