"""Registers the app's own components with Streamlit."""

from typing import Any

import streamlit as st


def component(name: str, js: str, css: str | None = None) -> Any:
    # Registering the same definition again is cheap, and each test starts a new registry.
    return st.components.v2.component(f"mrviz_{name}", js=js, css=css)
