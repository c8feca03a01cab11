"""Figures for print: their description, and their drawing as PDF, SVG or PNG."""
