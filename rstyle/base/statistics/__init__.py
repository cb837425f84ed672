"""Mathematics, summaries, distributions and random numbers."""
