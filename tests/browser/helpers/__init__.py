"""Everything that tests use to drive a browser, a file for each job."""
