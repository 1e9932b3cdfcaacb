"""The works that methods sections cite."""

from collections.abc import Iterable

from lightness.datasets import DATASETS

_WORKS = {
    "Horn (1965)": "Horn, J. L. (1965). A rationale and test for the number of factors in factor "
    "analysis. Psychometrika, 30(2), 179–185. doi:10.1007/BF02289447",
    "Korn & Graubard (1998)": "Korn, E. L., & Graubard, B. I. (1998). Confidence intervals for "
    "proportions with small expected number of positive counts estimated from survey data. Survey "
    "Methodology, 24(2), 193–201.",
    "Li et al. (2020)": "Li, Q., Joo, S. J., Yeatman, J. D., & Reinecke, K. (2020). Controlling "
    "for participants' viewing distance in large-scale, psychophysical online experiments using a "
    "virtual chinrest. Scientific Reports, 10, 904. doi:10.1038/s41598-019-57204-1",
    "Lorenzo-Seva & ten Berge (2006)": "Lorenzo-Seva, U., & ten Berge, J. M. F. (2006). Tucker's "
    "congruence coefficient as a meaningful index of factor similarity. Methodology, 2(2), 57–64. "
    "doi:10.1027/1614-2241.2.2.57",
    "Peirce et al. (2019)": "Peirce, J., Gray, J. R., Simpson, S., MacAskill, M., Höchenberger, "
    "R., Sogo, H., Kastman, E., & Lindeløv, J. K. (2019). PsychoPy2: Experiments in behavior made "
    "easy. Behavior Research Methods, 51, 195–203. doi:10.3758/s13428-018-01193-y",
    "Revelle & Rocklin (1979)": "Revelle, W., & Rocklin, T. (1979). Very simple structure: An "
    "alternative procedure for estimating the optimal number of interpretable factors. "
    "Multivariate Behavioral Research, 14(4), 403–414. doi:10.1207/s15327906mbr1404_2",
    "Schmittwilken et al. (2023)": "Schmittwilken, L., Maertens, M., & Vincent, J. (2023). "
    "stimupy: A Python package for creating stimuli in vision science. Journal of Open Source "
    "Software, 8(86), 5321. doi:10.21105/joss.05321",
    "Shrout & Fleiss (1979)": "Shrout, P. E., & Fleiss, J. L. (1979). Intraclass correlations: "
    "Uses in assessing rater reliability. Psychological Bulletin, 86(2), 420–428. "
    "doi:10.1037/0033-2909.86.2.420",
    "Velicer (1976)": "Velicer, W. F. (1976). Determining the number of components from the "
    "matrix of partial correlations. Psychometrika, 41(3), 321–327. doi:10.1007/BF02293557",
}


def references(text: str, others: Iterable[str] = ()) -> list[str]:
    """Those that the text cites as "Horn (1965)" or "Horn, 1965", and ``others``, in order."""
    works = _WORKS | {data.description.authors: data.citation for data in DATASETS.values()}
    cited = [
        reference
        for short, reference in works.items()
        if short in text or short.replace(" (", ", ").removesuffix(")") in text
    ]
    # Two lists may spell one work differently. Its authors and year end at the first bracket.
    return sorted({full.partition(")")[0]: full for full in [*others, *cited]}.values())
