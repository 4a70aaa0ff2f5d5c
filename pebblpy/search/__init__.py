"""One rank's search: the pool, the solution repository and the node loops."""
