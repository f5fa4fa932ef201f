"""The worker and the command line. Its public interface is the `sheetsync` command; it has no Python API."""
