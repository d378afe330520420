"""The llama.cpp process. It reads its settings from standard input, prints its address, and ends with its parent."""

import json
import os
import sys


def main() -> None:
    settings = json.loads(sys.stdin.readline())
    to_parent = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    # Threads that spin while they wait are a little quicker, but many times slower once anything else wants a core.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = settings["file"]
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [settings["key"]]
    params.ui = params.endpoint_slots = False
    params.n_parallel = settings["slots"]
    params.n_ctx = settings["context"] * settings["slots"]
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = settings["threads"]
    params.n_batch = params.n_ubatch = 64  # a cancelled call stops only between batches
    params.cache_ram_mib = 2048
    server = xllamacpp.Server(params)
    print(server.listening_address, file=to_parent, flush=True)
    sys.stdin.read()
    os._exit(0)


if __name__ == "__main__":
    main()
