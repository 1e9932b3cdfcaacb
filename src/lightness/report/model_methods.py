"""The models' part of a methods section."""

from typing import Any

from lightness.report.document import series
from lightness.scoring.scores import Scores

# For each built-in model: what it is called in a sentence, and its source unless a data set has it.
_MODELS = {
    "odog": (
        "ODOG (Blakeslee & McCourt, 1999)",
        "Blakeslee, B., & McCourt, M. E. (1999). A multiscale spatial filtering account of the "
        "White effect, simultaneous brightness contrast and grating induction. Vision Research, "
        "39, 4361–4377.",
    ),
    "lodog": ("LODOG (Robinson et al., 2007)", ""),
    "flodog": ("FLODOG (Robinson et al., 2007)", ""),
    "highpass": (
        "the high-pass model (Shapiro & Lu, 2011)",
        "Shapiro, A., & Lu, Z.-L. (2011). Relative brightness in natural images can be accounted "
        "for by removing blurry content. Psychological Science, 22, 1452–1459.",
    ),
    "retinex": (
        "retinex (McCann, 1999)",
        "McCann, J. J. (1999). Lessons learned from Mondrians applied to real images and color "
        "gamuts. Proceedings of the IS&T/SID Seventh Color Imaging Conference, 1–8.",
    ),
    "mir": ("MIR (Murray, 2020) at its energy's minimum, in an extension to any image size", ""),
    "mir-bp": ("MIR (Murray, 2020) by belief propagation", ""),
    "hybrid": (
        "hybrid (MIR's reflectance, plus assimilation in greys between a lighter and a darker "
        "neighbour)",
        "",
    ),
    "odog-murray": ("the variant of ODOG in Murray (2020)", ""),
    "dakin-bex": (
        "the model of Dakin & Bex (2003)",
        "Dakin, S. C., & Bex, P. J. (2003). Natural image statistics mediate brightness 'filling "
        "in'. Proceedings of the Royal Society B, 270, 2341–2348.",
    ),
    "biwam": (
        "BIWaM (Otazu et al., 2008)",
        "Otazu, X., Vanrell, M., & Parraga, C. A. (2008). Multiresolution wavelet framework models "
        "brightness induction effects. Vision Research, 48, 733–751.",
    ),
    "domijan": (
        "the model of Domijan (2015)",
        "Domijan, D. (2015). A neurocomputational account of the role of contour facilitation in "
        "brightness perception. Frontiers in Human Neuroscience, 9, 93. "
        "doi:10.3389/fnhum.2015.00093",
    ),
}
_WEIGHTINGS = {"paper": "", "clipped": "clipped at zero and ", "squared": "squared and "}


def fitted_sentences(scores: Scores) -> list[str]:
    figures = len(scores.human.figures)
    return [
        f"The parameters of {model} had been fitted to data on "
        + ("these very figures." if seen == figures else f"{seen} of these {figures} figures.")
        for model, seen in scores.figures_seen.items()
    ]


def models_sentences(scores: Scores) -> str:
    human = scores.human
    sentences = [f"We scored {model_names(scores)}.", scores.what_models_saw]
    sentences.append(
        "A model's effect is its mean output on the target expected to look lighter, minus that on "
        "the other."
    )
    sentences.append(human.description)
    sentences += fitted_sentences(scores)
    has_intervals = human.limits is not None or (
        human.choices is not None and human.dataset is None
    )
    if has_intervals and human.means is not None and not human.sizes_only:
        sentences.append("A direction was scored only where people's 95% interval established it.")
    if human.score_labels and not human.are_groups:
        sentences.append(
            "Factor-based model (FBM) scores (Kobayashi & Shapiro, 2025) sum the loadings, "
            f"{_WEIGHTINGS[human.weighting]}scaled to sum to one on each factor, of the illusions "
            "whose direction a model predicts."
        )
    if scores.sizes is not None:
        sentences.append(
            "Sizes were compared by Pearson's r, by Kendall's τ-b, and by the RMS error after each "
            "model's effects were multiplied by one best non-negative factor."
        )
    if scores.tests is not None:
        sentences.append("A pair was passed if the stronger figure had the larger effect.")
    return " ".join(filter(None, sentences))


def model_names(scores: Scores) -> str:
    phrases = []
    for model in scores.models:
        phrase = _MODELS.get(model.built_in or "", (model.name, ""))[0]
        if model.built_in in _MODELS and model.name != model.built_in:
            phrase += f" as {model.name}"
        phrases.append(phrase)
    return series(phrases)


def model_references(scores: Scores) -> list[str]:
    """Those that are not a data set's, which ``references`` finds in the text."""
    sources = (_MODELS.get(model.built_in or "", ("", ""))[1] for model in scores.models)
    return list(filter(None, sources))


def model_record(scores: Scores) -> dict[str, Any]:
    """The models' part of results.json."""
    ceiling = scores.ceiling["tau"] if scores.ceiling else None
    return {
        "reading": scores.what_models_saw,
        "model_parameters": {model.name: model.parameters for model in scores.models},
        "tau_ceiling": ceiling and {"tau": ceiling.value, "low": ceiling.low, "high": ceiling.high},
    }
