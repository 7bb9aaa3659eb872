"""Audit an amount, such as pay or a price, on the terms and the model that decisions have."""
