// @ts-check

/** What a list of drafts calls one. @param {import("../browser/draft_store.js").Draft} draft */
export function titleOf({ name, at, text }) {
  const when = at ? new Date(at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "";
  const job = name.replaceAll("-", " ").replace(/^./, (letter) => letter.toUpperCase());
  const lines = text.trim().split("\n");
  const what = job ? `${job}, ${lines.length} line${lines.length === 1 ? "" : "s"}` : lines[0].replaceAll('"""', "").slice(0, 40);
  return [what, when].filter(Boolean).join(", ");
}
