"""Streamlit's entry point: `streamlit run app.py`."""

if __name__ == "__main__":  # a worker process imports this file too, under another name
    from mrviz.ui import frame

    frame.serve()
