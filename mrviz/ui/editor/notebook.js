// @ts-check
// Takes a job's files from a notebook's cells, as job_files/notebooks.py does.

const CELL = /^\s*%%(mrviz|writefile|file)\b(.*)\n?/;
const APPENDS = /(?<!\S)(-a|--append)(?!\S)/;

/**
 * The Python files that a notebook's %%writefile cells would write, and then its last %%mrviz cell
 * under that name. A text that is no notebook gives none.
 * @param {string} json
 * @returns {{name: string, text: string}[]}
 */
export function filesInNotebook(json) {
  /** @type {Map<string, string>} */
  const files = new Map();
  let job;
  for (const cell of codeCells(json)) {
    const [start, magic, rest] = cell.match(CELL) ?? [];
    if (start === undefined) continue;
    const text = cell.slice(start.length).replace(/\n?$/, "\n");
    const name = rest.replace(APPENDS, "").replace(/["']/g, "").trim().replace(/^(\.\/|([/~]|\.\.|\w:).*[/\\]|\/)/, "");
    if (magic === "mrviz") job = text;
    else if (name.endsWith(".py")) files.set(name, (APPENDS.test(rest) ? (files.get(name) ?? "") : "") + text);
  }
  const written = [...files].map(([name, text]) => ({ name, text }));
  return job === undefined ? written : [...written, { name: "%%mrviz", text: job }];
}

/** @param {string} json @returns {string[]} */
function codeCells(json) {
  try {
    /** @type {{cell_type: string, source: string | string[]}[]} */
    const cells = JSON.parse(json).cells;
    return cells.filter((cell) => cell.cell_type === "code").map((cell) => [cell.source].flat().join(""));
  } catch {
    return [];
  }
}
