"""The pages and widgets. Only this package imports Streamlit."""
