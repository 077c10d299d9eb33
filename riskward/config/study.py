"""The options of a study."""

from typing import Literal

Scaling = Literal["standard", "min-max"]
BaggedSvmName = Literal["asymmetric-bagging-svm", "fpusab-svm", "prfs-fpusab-svm"]
BaselineName = Literal["svm", "weighted-svm", "tree", "bagging", "weighted-bagging", BaggedSvmName]
