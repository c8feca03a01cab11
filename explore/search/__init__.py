"""What to measure next: for a sweep, within a budget, and to pick a winner."""
