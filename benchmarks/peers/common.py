"""What the peers' scripts share: files, and the arguments of an anonymization."""

import argparse

import pandas as pd


def read(path):
    return pd.read_parquet(path) if path.endswith(".parquet") else pd.read_csv(path)


def write(frame, path):
    (frame.to_parquet if path.endswith(".parquet") else frame.to_csv)(path, index=False)


def anonymization_parser(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("source")
    parser.add_argument("output")
    parser.add_argument("k", type=int)
    parser.add_argument("--l", type=int)
    parser.add_argument("--t", type=float)
    parser.add_argument("--sensitive", required=True)
    return parser
