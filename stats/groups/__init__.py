"""Private groups, their monthly points, and following players."""
