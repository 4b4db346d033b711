"""The yardstick: a Streamlit app that does nothing but show a number."""

import streamlit as st

st.text(f"Reducers: {st.number_input('Reducers', 0, 64, 2, key='reducers')}")
