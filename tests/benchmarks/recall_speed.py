"""A selective recall from 100,000 notes against one from 10,000. Target: at most 3 times."""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import kit
from kit.patterns.memory_file import transaction


def median_recall(folder, count):
    memory, draw = kit.Memory(Path(folder) / f"{count}.db"), random.Random(0)
    words = [f"word{n}" for n in range(5000)]
    notes = (f"The tag{n} is {' '.join(draw.choices(words, k=12))}" for n in range(count))
    with transaction(memory.path, write=True) as db:
        db.executemany("INSERT INTO notes (kind, text) VALUES ('note', ?)", zip(notes))
    times = []
    for n in draw.sample(range(count), 500):
        start = time.perf_counter()
        [note] = memory.recall(f"What is the tag{n}?")
        times.append(time.perf_counter() - start)
        assert f"tag{n} " in note.text
    return statistics.median(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        small, large = median_recall(folder, 10_000), median_recall(folder, 100_000)
    print(
        f"10,000 notes: {small * 1000:.2f} ms. 100,000: {large * 1000:.2f} ms. {large / small:.2f}x"
    )
    sys.exit(large > 3 * small)
