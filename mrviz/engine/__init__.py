"""Runs a job as Hadoop would, and keeps a trace of it. Start reading at pipeline.py.

A pair's key and value are stored once, in `trace.pairs`. From then on a "pair" in this code is its
number there, so the stages move numbers about and the trace knows where every pair came from.

Left out: machines, threads, retries, compression and the size of the sort buffer.
"""
