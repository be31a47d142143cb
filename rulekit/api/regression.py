"""Fitting linear models. This needs the ``train`` extra, and loads scikit-learn."""

from rulekit.training.linear import fit_bag, fit_linear, indicator_matrix, vocabulary

__all__ = ["fit_bag", "fit_linear", "indicator_matrix", "vocabulary"]
