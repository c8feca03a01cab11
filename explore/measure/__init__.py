"""One design through one flow: its jobs, and the runs that they leave in the database."""
