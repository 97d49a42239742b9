"""The socket that keeps a tournament's open pages true."""
