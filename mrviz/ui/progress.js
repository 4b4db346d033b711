// Keeps the names of finished lessons and exercises in the browser, so that no account is needed.

const FINISHED = "mrviz-finished";

export default function remember({ data, setTriggerValue }) {
  try {
    const all = [...new Set([...JSON.parse(localStorage.getItem(FINISHED) ?? "[]"), ...data.finished])];
    localStorage.setItem(FINISHED, JSON.stringify(all));
    if (all.length > data.finished.length) setTriggerValue("stored", all);
  } catch {
    // With storage turned off, progress lasts as long as the page.
  }
}
