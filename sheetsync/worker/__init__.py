"""The worker: reads the master, journals what is new, settles what is due, and publishes."""
