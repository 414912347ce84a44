"""The Python host: a process that runs one function. Its protocol is in ../protocol.ts."""

import sys

from sluice_host.guard import start_guard

if __name__ == "__main__":
    # The guard is a fork, so it starts while there is little to copy.
    start_guard(megabytes=int(sys.argv[1]))

    from sluice_host.serve import serve

    serve()
