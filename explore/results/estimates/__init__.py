"""The figures of several cores, predicted from those of one. See docs/estimates.md."""
