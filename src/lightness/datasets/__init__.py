"""Published studies. Each is one folder here, named as the study is, and nothing else lists them.

The papers' numbers stand beside our results and never replace them.
"""

from lightness.datasets.dataset import DATASETS, Dataset

__all__ = ["DATASETS", "Dataset"]
