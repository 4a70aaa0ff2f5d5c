"""What every sampler shares: models, limits, random numbers and results."""
