// The job editor, as a Streamlit component.
// Every change is kept in the browser's storage, so a reload loses nothing.
import { withChangedLines } from "./constants.js";
import { titleOf } from "./draft_title.js";
import { fileName } from "./file_name.js";
import { opened } from "./scripts.js";
import * as CodeMirror from "./vendor/codemirror.js";

// One editor serves every page, so that the cursor and the undo history outlast a restarted server.
let editor;

export default function mount({ parentElement, data }, tab) {
  editor ??= new Editor(tab);
  if (editor.element.parentNode !== parentElement) {
    parentElement.append(editor.element);
    editor.view?.setRoot(parentElement.getRootNode());
  }
  editor.receive(data);
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

class Editor {
  constructor(tab) {
    this.tab = tab;
    const button = (label, onclick, className = "") => element("button", { onclick, className }, label);
    const picker = element("input", { type: "file", accept: ".py,.ipynb,text/*", multiple: true, hidden: true });
    picker.onchange = async () => {
      const files = await Promise.all([...picker.files].map(async (file) => ({ name: file.name, text: await file.text() })));
      const text = opened(files, this.text);
      if (text !== null) this.replace(text);
      else if (files.length) this.status.textContent = "That notebook has no job in a %%mrviz or %%writefile cell";
      picker.value = "";
    };
    this.run = button("Run", () => this.submit("run"), "main");
    this.check = button("Check", () => this.submit("check"));
    this.status = element("p", { role: "status", className: "status" });
    this.drafts = element("select", { ariaLabel: "Drafts", onfocus: () => this.listDrafts() });
    this.drafts.onchange = () => this.replace(this.drafts.value);
    const tools = [
      this.drafts,
      button("Start over", () => this.replace(this.data.original)),
      Object.assign(button("Open .py", () => picker.click()), { title: "Open a job or a notebook. Choose all of a job's files together, such as mapper.py and reducer.py." }),
      button("Save .py", () => this.download()),
    ];
    const bar = element("div", { className: "bar" }, this.run, this.check, element("span"), ...tools, picker);
    this.offered = element("span");
    const choices = [button("Open my draft", () => this.replace(this.other.text)), button("Not now", () => this.offer())];
    this.banner = element("div", { className: "offer" }, this.offered, ...choices);
    this.frame = element("div", { className: "frame" }, this.status);
    this.element = element("div", { className: "editor" }, bar, this.banner, this.frame);
    tab.drafts.addEventListener("added", () => {
      if (this.element.isConnected) this.receive(this.data, true);
      else this.data = undefined; // so that it looks for a draft when it is next shown
    });
  }

  /** A new view has a new undo history, so Ctrl+Z cannot bring back another job. */
  start(doc) {
    const { EditorView, Compartment, keymap, ...parts } = CodeMirror;
    this.view?.destroy();
    this.mark = new Compartment();
    const runKey = { key: "Mod-Enter", run: () => (this.submit("run"), true) };
    this.view = new EditorView({
      doc,
      parent: this.frame,
      root: this.element.getRootNode(),
      extensions: [
        parts.lineNumbers(),
        EditorView.lineWrapping,
        parts.history(),
        parts.bracketMatching(),
        parts.indentOnInput(),
        parts.indentUnit.of("    "),
        parts.pythonLanguage,
        parts.syntaxHighlighting(parts.classHighlighter),
        keymap.of([runKey, parts.indentWithTab, ...parts.defaultKeymap, ...parts.historyKeymap]),
        EditorView.contentAttributes.of({ "aria-label": "The job. Escape, then Tab, leaves it." }),
        EditorView.updateListener.of((update) => update.docChanged && this.typed()),
        this.mark.of([]),
      ],
    });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** @param {{code: string, original: string, name: string, sitting: string, line: number | null, run: string, check: string, passed: boolean}} data */
  receive(data, hasNewDrafts = false) {
    const before = this.data;
    this.data = data;
    this.run.textContent = data.run;
    this.check.textContent = data.check;
    if (hasNewDrafts || data.sitting !== before?.sitting) this.sitDown();
    else if (!this.draft && data.code !== before.code) this.start(data.code);
    else if (data.written && data.written === before.written && data.code !== before.code) {
      // A control has changed a constant.
      const insert = withChangedLines(this.text, before.code, data.code);
      if (insert !== this.text) this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert } });
    }
    if (data.passed) this.keepPassed();
    this.showState(true);
  }

  /** Copy the code that passed to a draft of its own, which later typing does not change. */
  keepPassed() {
    const copy = { text: this.data.code, name: `${this.data.name}, passed`, sitting: `${this.data.sitting}/passed` };
    const earlier = this.tab.drafts.all().find((draft) => draft.sitting === copy.sitting);
    if (earlier?.text !== copy.text) this.tab.drafts.save(earlier, copy);
  }

  /** Go on with this sitting's draft. Without one, show the code that was asked for, and offer a draft. */
  sitDown() {
    const { code, original, name, sitting } = this.data;
    const drafts = this.tab.drafts.all();
    const isExercise = (one) => one.sitting.startsWith("exercise/");
    const older = drafts.find((draft) => [original, this.data.earlier].includes(draft.origin));
    this.draft = drafts.find((draft) => draft.sitting === sitting) ?? (isExercise(this.data) ? older : undefined);
    this.start(this.draft && this.draft.text !== this.data.written ? this.draft.text : code);
    const others = drafts.filter((draft) => ![code, original].includes(draft.text) && !isExercise(draft));
    const other = others.find((draft) => draft.name === name || draft.origin === original) ?? others[0];
    this.offer(this.draft || isExercise(this.data) ? undefined : other);
    this.listDrafts();
  }

  offer(draft) {
    this.other = draft;
    this.banner.hidden = !draft;
    if (draft) this.offered.textContent = `You also have a draft: ${titleOf(draft)}.`;
  }

  listDrafts() {
    const texts = new Map([[this.data.code, "The code that was opened or last run"]]);
    for (const draft of this.tab.drafts.all()) if (!texts.has(draft.text)) texts.set(draft.text, titleOf(draft));
    const options = [...texts].map(([value, title]) => element("option", { value }, title));
    this.drafts.replaceChildren(element("option", { hidden: true, selected: true }, "Drafts"), ...options);
  }

  /** The text that is replaced stays among the drafts. */
  replace(text) {
    this.draft = undefined;
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
    this.listDrafts();
  }

  typed() {
    const { name, sitting } = this.data;
    this.draft = this.tab.drafts.save(this.draft, { text: this.text, name, sitting });
    if (this.text === this.other?.text) this.offer();
    queueMicrotask(() => this.showState(false));
  }

  showState(scroll) {
    const { Decoration, EditorView } = CodeMirror;
    const current = this.text === this.data.code;
    this.status.textContent = current ? "" : "Changed since the last run";
    const { doc } = this.view.state;
    const at = current && this.data.line && this.data.line <= doc.lines ? doc.line(this.data.line).from : null;
    const marks = Decoration.set(at === null ? [] : Decoration.line({ class: "fault" }).range(at));
    const effects = [this.mark.reconfigure(EditorView.decorations.of(marks))];
    if (at !== null && scroll && at !== this.marked) effects.push(EditorView.scrollIntoView(at));
    this.marked = at;
    this.view.dispatch({ effects });
  }

  submit(action) {
    this.tab.act(action, this.text);
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.text], { type: "text/x-python" }));
    element("a", { href, download: fileName(this.text, this.data) }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }
}
