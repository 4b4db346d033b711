"""Exam-style questions, one at a time."""

import random
from functools import partial
from urllib.parse import urljoin

import streamlit as st

from mrviz.teach import practice
from mrviz.teach.question import Question
from mrviz.ui import figure, runs, state
from mrviz.ui.frame import notice, say
from mrviz.ui.state import bound
from mrviz.views import markup

_LAST = 1_000_000


def page() -> None:
    own_seed = st.session_state.setdefault("own-seed", str(random.randrange(1000, 10_000)))
    seed = st.query_params.get("seed", "").strip()[:40] or own_seed
    typed = st.query_params.get("question", "")
    number = min(max(int(typed), 1), _LAST) if typed.isdecimal() and len(typed) < 9 else 1

    def go(seed: str, number: int) -> None:
        st.query_params.from_dict({"seed": seed, "question": str(number)})

    if st.query_params.to_dict() != {"seed": seed, "question": str(number)}:
        go(seed, number)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", key="settings"):
        about = "The same seed always gives the same questions, so a class can share one."
        st.text_input("Seed", help=about, width=150, **bound("seed-box", seed, lambda s: go(s, 1)))
        st.number_input(
            "Question", 1, _LAST, width=130, **bound("number", number, partial(go, seed))
        )
        key = partial(practice.answer_key, seed, urljoin(st.context.url or "", "./"))
        sheets = ("Sheet to print", partial(practice.sheet, seed)), ("Answer key", key)
        for (label, make), name in zip(sheets, ("sheet.html", "answers.html")):
            st.download_button(label, make, name, "text/html", on_click="ignore")
        say("Exam-style questions on the whole course, for pencil and paper.", "mv-note")

    asked = practice.question(seed, number)
    answers = st.session_state.setdefault("answers", {})
    words, picture = st.columns([100, 292] if (seed, number) in answers else [3, 2], gap="medium")
    with words:
        say(asked.text, "mv-lead" if (seed, number) not in answers else "mv-text")
        if asked.given:
            st.html(markup.lines_block(asked.given))
        if (seed, number) not in answers:
            _ask(asked, f"{seed}/{number}", partial(answers.__setitem__, (seed, number)))
            return
        _mark(asked, answers[seed, number])
        st.button("Next question", type="primary", on_click=go, args=(seed, number + 1))
    with picture:
        desk = state.desk("practice")
        if desk.view.uploads != asked.view.uploads:
            desk.go(asked.view)
        figure.show(desk, runs.run_of(desk.view.scenario), "practice-figure", reserved=140)


def _ask(asked: Question, name: str, answered: partial[None]) -> None:
    key = f"answer-{name}"
    with st.form(f"form-{name}", border=False):
        if asked.choices:
            st.radio("Your answer", asked.choices, None, key=key)
        else:
            st.text_input("Your answer", key=key, placeholder=asked.form, autocomplete="off")

        def submit() -> None:
            if answer := (st.session_state[key] or "").strip():
                answered(answer)

        with st.container(horizontal=True):
            empty = st.form_submit_button("Mark it", type="primary", on_click=submit)
            st.form_submit_button("Show the answer", on_click=answered, args=("",))
        if empty:  # a marked answer never gets back to this form
            notice("Give an answer first.")


def _mark(asked: Question, answer: str) -> None:
    if answer and not asked.is_right(answer):
        notice(f"You wrote: {answer[:200]}", "bad")
    notice(f"{'Right' if asked.is_right(answer) else 'The answer'}: {asked.answer}", "good")
    say(asked.working)
