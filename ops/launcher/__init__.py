"""The `beaconfield` command: starts what the site needs, then its workers."""
