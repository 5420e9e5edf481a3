"""Metrics, significance and the ablation report."""
