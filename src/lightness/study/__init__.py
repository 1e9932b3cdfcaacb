"""The study file, which drives the lab, the browser, the simulator and the analysis."""

from lightness.study.study import BUILTIN_STUDIES, Study, StudyLike, load_study

__all__ = ["BUILTIN_STUDIES", "Study", "StudyLike", "load_study"]
