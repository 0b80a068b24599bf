"""What an archive is made of, to hold the generator to: `python -m benchmarks.makeup INPUT...`."""

import sys

import pandas as pd

import flakymine as fm

SHARES = {
    "quote": r"(?m)^\s*>|\{quote\}|^bq\.",
    "code or log": r"```|\{code|\{noformat",
    "test": r"(?i)test",
    "test and failure": r"(?is)test.*(?:fail|error)|(?:fail|error).*test",
    "reference": r"#\d{2}|\b[A-Z]{3,}-\d|/(?:pull|issues)/\d",
}


def makeup(messages: pd.DataFrame) -> dict[str, float]:
    bodies = messages["body"][messages["body"] != ""]
    lengths = bodies.str.len()
    shares = {name: bodies.str.contains(pattern).mean() for name, pattern in SHARES.items()}
    shares["labelled"] = messages["labels"].map(bool).mean()
    return {"median length": lengths.median(), "mean length": lengths.mean()} | {
        f"% {name}": 100 * share for name, share in shares.items()
    }


if __name__ == "__main__":
    rows = {path: makeup(fm.mine(path).messages) for path in sys.argv[1:]}
    print(pd.DataFrame(rows).T.round(1).to_string())
