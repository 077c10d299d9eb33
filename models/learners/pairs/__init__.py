"""Pair terms: small grids over two features, fitted to what an additive model leaves over."""
