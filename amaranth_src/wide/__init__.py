"""One stream over several cores: a dispatcher, queues round each engine, and a collector."""
