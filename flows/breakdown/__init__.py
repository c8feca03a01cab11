"""The area of each block and the critical path of an open-flow design, in the source's names.

Nothing here decides a figure, so an edit to this package makes no row stale.
"""
