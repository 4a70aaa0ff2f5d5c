"""What carries the protocol's messages: MPI, threads or the simulator."""
