"""Datapaths that pass frames on, and append a tag to each or check the one that it has."""
