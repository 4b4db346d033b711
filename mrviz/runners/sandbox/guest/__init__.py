"""The code that runs only inside the sandbox. Start at main.py."""
