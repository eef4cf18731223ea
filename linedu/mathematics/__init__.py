"""The learners. Nothing here draws, and nothing imports more than numpy and scipy."""
