"""Runs a job on Apache Spark, unchanged. There is no trace, and no counters."""
