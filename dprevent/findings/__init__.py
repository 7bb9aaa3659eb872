"""From counts to judged rules, and what people read of them."""
