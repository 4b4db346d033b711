// @ts-check
// Keeps the editor's text in step when a control changes one of the job's constants.

/**
 * Makes in `text` the changes that turned the lines of `before` into those of `after`. A line that
 * the user has since edited stays as they typed it.
 * @param {string} text @param {string} before @param {string} after
 */
export function withChangedLines(text, before, after) {
  if (text === before) return after;
  const [old, now] = [before.split("\n"), after.split("\n")];
  if (old.length !== now.length) return text;
  const changes = new Map(old.flatMap((line, n) => (line === now[n] ? [] : [[line, now[n]]])));
  return text.split("\n").map((line) => changes.get(line) ?? line).join("\n");
}
