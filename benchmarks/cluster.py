"""A 2^36-row count and a batch, spread over a local Dask cluster of two one-thread processes."""

import pickle

import numpy as np
from dask.distributed import Client
from harness import print_header, print_row, processor, timed

import threshold_logic as tl

BITS, PARTS = 18, 32


def main():
    circuit, total = tl.blocks.comparator(BITS), 1 << 2 * BITS
    rows = np.random.default_rng(0).integers(0, 2, (1 << 22, 2 * BITS), np.bool_)
    print(processor())
    print(f"the circuit pickles to {len(pickle.dumps(circuit))} bytes")
    print_header("job", "Dask, s", "one thread, s")
    with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:

        def count():
            ranges = [(total * i // PARTS, total * (i + 1) // PARTS) for i in range(PARTS)]
            jobs = [
                client.submit(tl.count_ones, circuit, start=start, stop=stop, threads=1)
                for start, stop in ranges
            ]
            return sum(counts["y"] for counts in client.gather(jobs))

        def batch():
            parts = client.scatter(np.split(rows, 8))
            jobs = [client.submit(tl.simulate, circuit, part, threads=1) for part in parts]
            return np.concatenate(client.gather(jobs))

        spread, ones = timed(count)
        alone, counts = timed(lambda: tl.count_ones(circuit, threads=1))
        assert ones == counts["y"] == (total - (1 << BITS)) // 2
        print_row("count 2^36 rows", spread, alone)
        spread, result = timed(batch)
        alone, expected = timed(lambda: tl.simulate(circuit, rows, threads=1))
        assert (result == expected).all()
        print_row(f"simulate {len(rows):,} rows", spread, alone)


if __name__ == "__main__":
    main()
