// @ts-check
// The site's sandbox: a second Python, which runs the code from the editor, a link or a lesson.
//
// WebAssembly can reach the world only through the functions that it imports. Once this Python has
// started, all of those are cut off, but for the few in `confinedImports`. Its memory is then saved,
// and every run starts from that copy. guest_world.py is the other side.

/** @typedef {(...values: any[]) => any} Import */
/** @typedef {{reply: string, kind: "time" | "recursion" | "garbled"}} Outcome */

const CHANNEL = 100; // the file descriptor of guest_world.py
const STEPS_PER_TICK = 2000;
const STOP = 0; // as an answer to a tick
const SIGINT = 2;
const NOT_PERMITTED = 63; // the error number
const SIGNAL_AFTER = 200; // milliseconds past the limit, for a job that takes no step
const END_AFTER = 1000; // and for a job that goes on all the same

const START = `
import wit_world
from mrviz.runners.sandbox.guest.main import WitWorld
`;
const SERVE = "wit_world.serve(WitWorld().run)";

class Overdue extends Error {}

export class Guest {
  /** The imports as Pyodide made them. @type {Record<string, Import>} */
  original = {};
  /** The imports that still work. It is null until the guest is confined. @type {Record<string, Import> | null} */
  confined = null;
  /** The exports of its WebAssembly. @type {any} */
  exports = null;
  saved = { memory: new Uint8Array(), stack: 0, command: 0 };
  /** @type {Run | null} */
  current = null;

  /**
   * @param {(changeImports: (imports: any) => void) => Promise<{python: any, exports: any}>} startPython
   * @param {number} mostBytes  of memory
   */
  async start(startPython, mostBytes) {
    const { python, exports } = await startPython((imports) => this.guard(imports));
    this.exports = exports;
    python.runPython(START);
    python.setInterruptBuffer(new Uint8Array(1)); // makes Python ask for signals
    // All the memory is taken now, so that no run has more or less than another.
    if (!this.original.emscripten_resize_heap(mostBytes)) throw new Error("This browser cannot give the sandbox its memory.");
    const command = exports.malloc(SERVE.length + 1);
    this.memory().set(new TextEncoder().encode(`${SERVE}\0`), command);
    this.saved = { memory: this.memory().slice(0, exports.sbrk(0)), stack: exports.emscripten_stack_get_current(), command };
    this.confined = this.confinedImports();
  }

  /** Puts a check in front of every imported function. @param {Record<string, Record<string, unknown>>} imports */
  guard(imports) {
    for (const group of new Set([imports.env, imports.wasi_snapshot_preview1])) {
      for (const [name, value] of Object.entries(group)) {
        if (typeof value !== "function") continue;
        this.original[name] = /** @type {Import} */ (value);
        /** @type {Import} */
        const guarded = (...values) => (this.confined ? (this.confined[name] ?? refusal(name)) : value)(...values);
        group[name] = Object.assign(guarded, value); // Emscripten keeps a function's type in a property
      }
    }
  }

  /** @returns {Record<string, Import>} */
  confinedImports() {
    const { clock_time_get, clock_res_get, emscripten_date_now, emscripten_get_now, random_get } = this.original;
    const { _gmtime_js, _timegm_js, _PyEM_TrampolineCall_JS } = this.original;
    return {
      ...{ clock_time_get, clock_res_get, emscripten_date_now, emscripten_get_now, random_get },
      // The time zone is UTC, as in the app's sandbox.
      ...{ _gmtime_js, _timegm_js, _localtime_js: _gmtime_js, _mktime_js: _timegm_js, _tzset_js: () => {} },
      _PyEM_TrampolineCall_JS, // calls one of the guest's own functions
      emscripten_resize_heap: () => 0,
      _Py_CheckEmscriptenSignals_Helper: () => this.current?.signal(),
      fd_write: (...values) => this.transfer(values, (buffer) => this.current?.write(buffer)),
      fd_read: (...values) => this.transfer(values, (buffer) => this.current?.read(buffer)),
    };
  }

  memory() {
    return new Uint8Array(this.exports.memory.buffer);
  }

  /**
   * Carries out a read or a write of the channel, with the first of the buffers that it names.
   * @param {number[]} values  the arguments of WASI's `fd_read` or `fd_write`
   * @param {(buffer: Uint8Array) => number | undefined} use  returns the number of bytes that it used
   */
  transfer([descriptor, buffers, , countAt], use) {
    if (descriptor !== CHANNEL) return NOT_PERMITTED;
    const { buffer } = this.exports.memory;
    const words = new DataView(buffer);
    const count = use(new Uint8Array(buffer, words.getUint32(buffers, true), words.getUint32(buffers + 4, true)));
    words.setUint32(countAt, count ?? 0, true);
    return 0;
  }

  /**
   * @param {string} request @param {number} seconds  the time limit
   * @param {() => void} renewed  called when the job has ended, and its reply gets a time limit of its own
   * @returns {Outcome}
   */
  run(request, seconds, renewed) {
    const run = (this.current = new Run(request, seconds * 1000, renewed));
    this.memory().set(this.saved.memory);
    this.exports._emscripten_stack_restore(this.saved.stack);
    try {
      this.exports.PyRun_SimpleString(this.saved.command);
      return { reply: run.reply, kind: run.reply ? "time" : "garbled" };
    } catch (error) {
      const isTooDeep = /call stack|recursion/i.test(String(error)); // each browser has its own words
      return { reply: "", kind: error instanceof Overdue ? "time" : isTooDeep ? "recursion" : "garbled" };
    } finally {
      this.current = null;
    }
  }
}

/** What stands in for an import that is cut off. A system call fails, and any other ends the run. @param {string} name @returns {Import} */
function refusal(name) {
  if (name.startsWith("__syscall_")) return () => -NOT_PERMITTED;
  if (name.startsWith("fd_")) return () => NOT_PERMITTED;
  throw new Error(`The sandbox has no ${name}.`);
}

/** One run's messages and its clock. */
class Run {
  reply = "";
  answer = new Uint8Array();
  hasSignalled = false;
  hasFinished = false;

  /** @param {string} request @param {number} limit  in milliseconds @param {() => void} renewed */
  constructor(request, limit, renewed) {
    this.request = request;
    this.limit = limit;
    this.renewed = renewed;
    this.deadline = performance.now() + limit;
  }

  /** Returns how far the run is past its limit, in milliseconds, or ends the run if that is too far. */
  lateness() {
    const late = performance.now() - this.deadline;
    if (late > END_AFTER) throw new Overdue();
    return late;
  }

  /** The signal for the job, or 0. Python asks every few steps, and within most long ones. */
  signal() {
    if (this.lateness() < SIGNAL_AFTER || this.hasSignalled || this.hasFinished) return 0;
    this.hasSignalled = true;
    return SIGINT;
  }

  /** Takes a message from the guest. @param {Uint8Array} buffer */
  write(buffer) {
    const message = new TextDecoder().decode(buffer);
    let answer = "";
    if (message === "request") answer = this.request;
    else if (message === "tick") answer = String(this.lateness() > 0 ? STOP : STEPS_PER_TICK);
    else if (message === "finishing") this.finish();
    else this.reply = message.slice("reply ".length);
    this.answer = new TextEncoder().encode(answer);
    return buffer.length;
  }

  finish() {
    if (this.hasFinished) return;
    this.hasFinished = true;
    this.deadline = performance.now() + this.limit;
    this.renewed();
  }

  /** Gives the guest the next part of the answer to its message. @param {Uint8Array} buffer */
  read(buffer) {
    const part = this.answer.subarray(0, buffer.length);
    buffer.set(part);
    this.answer = this.answer.subarray(part.length);
    return part.length;
  }
}
