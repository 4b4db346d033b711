"""The check, the lessons and the practice questions."""
