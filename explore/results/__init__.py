"""Stored runs as rows, with their rates, estimates and Pareto fronts."""
