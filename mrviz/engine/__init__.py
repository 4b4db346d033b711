"""Runs a job as Hadoop would, and keeps a trace of it. Start reading at pipeline.py.

Left out: machines, threads, retries, compression and the size of the sort buffer.
"""
