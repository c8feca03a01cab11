"""Hashing and benchmarks on a board, or on a simulation of one."""
