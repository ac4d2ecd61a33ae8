"""Rows that share a subject or carry sampling weights, and what that does to variances and resamples."""
