"""TrustLLM: ethics, fairness, privacy, robustness and exaggerated safety."""
