"""Results from elsewhere: another workspace, a CSV file, or Vivado jobs that ran apart."""
