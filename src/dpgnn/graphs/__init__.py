"""Graphs derived from a dataset: normalised, nearest-neighbour and powered."""
