// The job editor, as a Streamlit component. `CodeMirror` comes from vendor/codemirror.js.
// Every change is kept in the browser's storage, so a reload loses nothing.

const DRAFTS = "mrviz-drafts";
const DRAFTS_KEPT = 40;
const editors = new WeakMap();

export default function mount({ parentElement, data, setTriggerValue }) {
  if (!editors.has(parentElement)) editors.set(parentElement, new Editor(parentElement));
  const editor = editors.get(parentElement);
  editor.receive(data, setTriggerValue);
  return () => {
    editor.view.destroy();
    editor.element.remove();
    editors.delete(parentElement);
  };
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** @returns {Map<string, string>} the text last typed, by the code that it started from */
function readDrafts() {
  try {
    return new Map(JSON.parse(localStorage.getItem(DRAFTS)));
  } catch {
    return new Map();
  }
}

function saveDraft(origins, text) {
  const drafts = readDrafts();
  for (const origin of origins) {
    drafts.delete(origin);
    drafts.set(origin, text);
  }
  try {
    localStorage.setItem(DRAFTS, JSON.stringify([...drafts].slice(-DRAFTS_KEPT)));
    return true;
  } catch {
    return false;
  }
}

class Editor {
  constructor(parent) {
    const { EditorView, Compartment, keymap, ...parts } = CodeMirror;
    const button = (label, onclick, className = "") => element("button", { onclick, className }, label);
    const picker = element("input", { type: "file", accept: ".py,text/*", hidden: true });
    picker.onchange = async () => {
      this.replace(await picker.files[0].text());
      picker.value = "";
    };
    this.run = button("Run", () => this.submit("run"), "main");
    this.check = button("Check", () => this.submit("check"));
    this.status = element("span", { role: "status" });
    const tools = [
      button("Start over", () => this.replace(this.data.original)),
      button("Open .py", () => picker.click()),
      button("Save .py", () => this.download()),
    ];
    const bar = element("div", { className: "bar" }, this.run, this.check, this.status, ...tools, picker);
    this.element = element("div", { className: "editor" }, bar);
    parent.append(this.element);

    this.mark = new Compartment();
    const runKey = { key: "Mod-Enter", run: () => (this.submit("run"), true) };
    this.view = new EditorView({
      parent: this.element,
      root: parent.getRootNode(),
      extensions: [
        parts.lineNumbers(),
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

  /** @param {{code: string, original: string, name: string, line: number | null, run: string, check: string | null}} data */
  receive(data, send) {
    const before = this.data;
    Object.assign(this, { data, send });
    this.run.textContent = data.run;
    Object.assign(this.check, { textContent: data.check, hidden: !data.check });
    // Code that was just sent from here comes back. The user may have typed on since.
    if (data.code !== before?.code && (data.code !== this.sent || data.original !== before.original)) {
      this.loading = true;
      this.replace(readDrafts().get(data.code) ?? data.code);
      this.loading = false;
    }
    this.showState(true);
  }

  replace(text) {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }

  typed() {
    if (this.loading) return;
    this.unsaved = !saveDraft([this.data.code, this.data.original], this.text);
    queueMicrotask(() => this.showState(false));
  }

  showState(scroll) {
    const { Decoration, EditorView } = CodeMirror;
    const current = this.text === this.data.code;
    const changed = this.unsaved ? "Changed. This browser cannot keep it." : "Changed since the last run";
    this.status.textContent = current ? "" : changed;
    const { doc } = this.view.state;
    const at = current && this.data.line && this.data.line <= doc.lines ? doc.line(this.data.line).from : null;
    const marks = Decoration.set(at === null ? [] : Decoration.line({ class: "fault" }).range(at));
    const effects = [this.mark.reconfigure(EditorView.decorations.of(marks))];
    if (at !== null && scroll && at !== this.marked) effects.push(EditorView.scrollIntoView(at));
    this.marked = at;
    this.view.dispatch({ effects });
  }

  submit(action) {
    this.sent = this.text;
    saveDraft([this.text], this.text);
    this.send("submit", { action, code: this.text });
  }

  download() {
    const href = URL.createObjectURL(new Blob([this.text], { type: "text/x-python" }));
    element("a", { href, download: `${this.data.name}.py` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }
}
