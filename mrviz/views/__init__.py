"""Functions from a trace to tables, charts, captions and the figure's scene."""
