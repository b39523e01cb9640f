"""What every job shares: its life cycle, retries, budgets, leases and recovery."""
