from .annealing import AnnealingSampler


class AutoSampler(AnnealingSampler):
    name = "auto"
