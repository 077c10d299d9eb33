"""The models and selectors as scikit-learn estimators."""
