"""Jobs, and the scheduler that runs them on this machine's CPUs or on a cluster."""
