"""Claims, the sweeps that check them, and certificates for the refuted ones."""
