"""Games given as a matrix: their files, their solutions in words, and imperfect play."""
