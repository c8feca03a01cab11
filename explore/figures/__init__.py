"""Figures for a paper: a workspace's rows against each other, and the papers' own figures."""

from .papers import PAPER_FIGURES, paper_figure
from .trade_off import trade_off

__all__ = ["PAPER_FIGURES", "paper_figure", "trade_off"]
