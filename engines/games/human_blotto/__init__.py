"""Human Blotto, by elara."""
