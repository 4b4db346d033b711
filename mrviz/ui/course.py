"""The course: the list of lessons, and the way into each."""

import streamlit as st

from mrviz.teach.course import built_in_lessons, own_lessons
from mrviz.teach.lesson import Lesson
from mrviz.ui import lesson as lesson_page
from mrviz.ui import progress
from mrviz.ui.frame import notice, say
from mrviz.views import markup

_COLUMNS = 3


def page() -> None:
    own, problems = own_lessons()
    taken = {lesson.name for lesson in own}
    course = [lesson for lesson in built_in_lessons() if lesson.name not in taken]
    asked = st.query_params.get("lesson")
    for lessons in (own, course):
        for n, lesson in enumerate(lessons):
            if lesson.name == asked:
                lesson_page.show(lesson, n + 1, lessons[n + 1] if n + 1 < len(lessons) else None)
                progress.keep()
                return

    st.session_state.pop("sitting", None)
    for problem in [f"There is no lesson {asked[:60]!r}."] if asked else []:
        notice(problem, "bad")
    for problem in problems:
        notice(problem, "bad")
    waiting = [lesson for lesson in own + course if not lesson_page.is_finished(lesson)]
    st.html(markup.tag("h1", "Learn MapReduce in about an hour", "mv-headline"))
    with st.container(horizontal=True, vertical_alignment="center"):
        if waiting:
            label = "Go on" if progress.finished() else "Start the first lesson"
            st.button(label, type="primary", on_click=lesson_page.open_lesson, args=(waiting[0],))
            say("In each lesson you predict what a tiny job will do, watch it, and then change it.")
        else:
            notice("You have finished the course. Now test yourself, or write a job.", "good")
        if course and lesson_page.is_finished(course[-1]):
            st.link_button("Practice questions", "./practice")
            st.link_button("Exercises", "./exercises")
    if own:
        st.html(markup.heading("Your teacher's lessons"))
        _cards(own)
        st.html(markup.heading("The course"))
    _cards(course)
    progress.keep()


def _cards(lessons: list[Lesson]) -> None:
    for start in range(0, len(lessons), _COLUMNS):
        row = zip(st.columns(_COLUMNS), lessons[start : start + _COLUMNS])
        for n, (column, lesson) in enumerate(row, start + 1):
            card = column.container(border=True, horizontal=True, vertical_alignment="center")
            card.html(markup.heading(f"{n}. {lesson.title}", lesson.about))
            label = "Done" if lesson_page.is_finished(lesson) else "Open"
            card.button(
                label,
                key=f"open-{n}-{lesson.name}",
                icon=":material/check:" if label == "Done" else None,
                type="tertiary" if label == "Done" else "secondary",
                on_click=lesson_page.open_lesson,
                args=(lesson,),
            )
