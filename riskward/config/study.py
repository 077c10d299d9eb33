"""The options of a study."""

from typing import Literal

FillRule = Literal["auto", "mean", "median"]
Scaling = Literal["standard", "min-max"]
Imbalance = Literal["threshold", "priors", "undersample", "smote"]
BaggedSvmName = Literal["asymmetric-bagging-svm", "fpusab-svm", "prfs-fpusab-svm"]
BaselineName = Literal["svm", "weighted-svm", "tree", "bagging", "weighted-bagging", BaggedSvmName]
