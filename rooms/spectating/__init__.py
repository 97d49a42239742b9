"""Games being played now, and watching one."""
