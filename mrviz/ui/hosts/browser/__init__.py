"""The browser host: the app as a static site, with Python running in each student's browser.

builder/ makes the site. web/main.js runs its pages, and worker.py answers them.
"""
