"""Applications of the engine. They use only its public names."""
