"""Streamlit's entry point: `streamlit run app.py`."""

import streamlit as st

from mrviz.ui import explore, frame

frame.set_up()
st.navigation([st.Page(explore.page, title="Explore", default=True)], position="top").run()
