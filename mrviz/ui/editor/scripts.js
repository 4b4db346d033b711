// @ts-check
// A job's files share one text, each under a heading. model/job_text.py reads the headings.
import { filesInNotebook } from "./notebook.js";

const PARTS = { mapper: /map/i, combiner: /combin/i, reducer: /reduc/i };
const HEADING = /^# --- ((?:Streaming|Module): [\w/]+)(?:\.py)? ---[ \t\r]*$/m;
const READS_LINES = /\bstdin\b|\bfileinput\b|\binput\(/;
const IS_A_JOB = /^def (mapper\([^)]*,|driver\()|^class .*\bMRJob\b|^# --- Streaming: /m;
const SCRIPT_NAME = /^(map|mapper|combiner?|reducer?)_?\d{0,9}$/;
const COPY_NUMBER = /(-\d{1,3}| ?\(\d{1,3}\))?\.py$/i;

/** @typedef {{name: string, text: string}} Opened */
/** @typedef {{main: string, sections: Map<string, string>}} Job  a section's key is as in "Module: words" */

/** Which script a file is, by its name. "mapreduce_reducer.py" is a reducer. @param {Opened} file */
const partOf = ({ name }) => Object.entries(PARTS).findLast(([, sign]) => sign.test(name))?.[0];

/** The number of a script's round, as in map1.py or step1_map.py, or "". @param {Opened} file */
const roundOf = ({ name }) => name.match(/(?:map|mapper|combiner?|reducer?|round|step|stage|phase|pass|job)_?(\d{1,9})/i)?.[1] ?? "";

/** The path under which a file is imported, without .py. @param {Opened} file */
const moduleOf = ({ name }) => name.replace(COPY_NUMBER, "");

/** @param {Opened} file */
const isScript = (file) => Boolean(partOf(file)) && READS_LINES.test(file.text) && !IS_A_JOB.test(file.text);

/** Whether some code imports a file. @param {string} code @param {Opened} file */
function imports(code, file) {
  const name = moduleOf(file).replace(/\/__init__$/, "").split("/").at(-1) ?? "";
  return /^\w+$/.test(name) && new RegExp(`^[ \\t]*(from|import) [^#\\n]*\\b${name}\\b`, "m").test(code);
}

/**
 * The editor's text after some files were opened. One script or module that is opened alone takes
 * the place of its own section, or is added. A notebook with no job gives null.
 * @param {Opened[]} chosen
 * @param {string} before
 */
export function opened(chosen, before) {
  const files = chosen.flatMap((file) => (/\.ipynb$/i.test(file.name) ? filesInNotebook(file.text) : [file]));
  if (!files.length) return null;
  if (files.length > 1) return asText(jobOf(files));
  const [file] = files;
  const job = read(before);
  if (isScript(file)) {
    const scripts = [...job.sections.keys()].filter((key) => key.startsWith("Streaming"));
    const isPipeline = scripts.some((key) => /\d$/.test(key));
    const name = `${partOf(file)}${isPipeline ? roundOf(file) : ""}`;
    const same = scripts.find((key) => canonical(key.slice("Streaming: ".length)) === name);
    const sections = scripts.length ? job.sections : new Map();
    return asText({ main: scripts.length ? job.main : "", sections: sections.set(same ?? `Streaming: ${name}`, file.text) });
  }
  if (IS_A_JOB.test(file.text) || !imports(before, file)) return file.text;
  job.sections.set(`Module: ${moduleOf(file)}`, file.text);
  return asText(job);
}

/** A script's name in its usual form, such as "mapper1" for "map1". @param {string} name */
const canonical = (name) => `${partOf({ name, text: "" })}${roundOf({ name, text: "" })}`;

/** Make one job of several files. @param {Opened[]} files @returns {Job} */
function jobOf(files) {
  const isImported = (/** @type {Opened} */ file) => files.some((other) => other !== file && imports(other.text, file));
  const own = files.filter((file) => isScript(file) || !isImported(file));
  const main = own.findLast((file) => IS_A_JOB.test(file.text) || file.name === "%%mrviz") ?? (own.length === 1 && !isScript(own[0]) ? own[0] : undefined);
  /** @type {Map<string, string>} */
  const sections = new Map();
  if (!main) {
    const named = own.filter(partOf);
    const isPipeline = new Set(named.map(partOf)).size < named.length;
    const unnamed = ["mapper", "reducer", "combiner"].filter((part) => !named.some((file) => partOf(file) === part));
    for (const file of own) {
      const part = partOf(file) ?? unnamed.shift();
      const inAPipeline = SCRIPT_NAME.test(moduleOf(file)) ? moduleOf(file) : `${part}${roundOf(file)}`;
      if (part) sections.set(`Streaming: ${isPipeline ? inAPipeline : part}`, file.text);
    }
  }
  // A file that nothing imports is kept too, so that no opened code is lost.
  for (const file of files.filter((one) => one !== main && (main || isImported(one)))) {
    sections.set(`Module: ${moduleOf(file).replace(/[^\w/]/g, "_")}`, file.text);
  }
  return { main: main?.text ?? "", sections };
}

/** @param {string} text @returns {Job} */
function read(text) {
  const [main, ...pieces] = text.split(HEADING);
  return { main, sections: new Map(pieces.flatMap((key, n) => (n % 2 ? [] : [[key, pieces[n + 1]]]))) };
}

/** The main code comes first, then the scripts in the order that they run, then the modules. @param {Job} job */
function asText({ main, sections }) {
  const rank = (/** @type {string} */ name) =>
    name.startsWith("Module") ? 1e12 : 3 * Number(roundOf({ name, text: "" }) || -1) + Object.keys(PARTS).indexOf(partOf({ name, text: "" }) ?? "");
  const headed = [...sections]
    .sort(([one], [other]) => rank(one) - rank(other))
    .map(([key, text]) => `# --- ${key}.py ---\n${text.replace(/^\n+/, "")}`);
  return [main, ...headed].filter((text) => text.trim()).map((text) => `${text.trimEnd()}\n`).join("\n\n");
}
