"""The list of open rooms, and the ways into one."""
