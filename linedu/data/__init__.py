"""Bundled data sets, seeded generators and the table reader."""
