"""Streamlit's entry point: `streamlit run app.py`."""

import streamlit as st

from mrviz.ui import explore, frame, workshop

frame.set_up()
frame.navigate(
    [
        st.Page(explore.page, title="Explore", url_path="explore", default=True),
        st.Page(workshop.page, title="Your job and input", url_path="edit"),
    ]
)
