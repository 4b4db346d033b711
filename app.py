"""Streamlit's entry point: `streamlit run app.py`."""

import streamlit as st

from mrviz.ui import course, exercises, explore, frame, practice, workshop

frame.set_up()
frame.navigate(
    [
        st.Page(explore.page, title="Explore", url_path="explore", default=True),
        st.Page(course.page, title="Course: start here", url_path="course"),
        st.Page(workshop.page, title="Your job and input", url_path="edit"),
        st.Page(practice.page, title="Practice", url_path="practice"),
        st.Page(exercises.page, title="Exercises", url_path="exercises"),
    ]
)
