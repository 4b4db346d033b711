"""Streamlit's entry point: `streamlit run app.py`."""

from mrviz.ui import frame

frame.serve()
