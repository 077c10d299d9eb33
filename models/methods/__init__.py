"""The functions that fit each method. `riskward/config/methods.py` registers them."""
