"""Answers "what is best under my limits?" with a design that was routed."""

from .question import Goal, Question
from .search import DEFAULT_BUDGET, search
from .standings import Pick

__all__ = ["DEFAULT_BUDGET", "Goal", "Pick", "Question", "search"]
