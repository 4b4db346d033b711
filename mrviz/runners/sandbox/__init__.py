"""Runs a job in CPython compiled to WebAssembly, with the whole engine inside. Start at host.py.

The host is the Python that mrviz runs in. The guest is the Python inside the sandbox.
"""
