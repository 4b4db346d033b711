// @ts-check
// Which call "Line by line" opens when its button is pressed.

/** @typedef {import("./types.js").Scene} Scene @typedef {import("./types.js").Step} Step */

/** Whether a step calls any of the job's own code. @param {Step} step */
const hasCode = ({ calls, code }) => calls.length > 0 && (!code?.note || calls.some((call) => call.code));

/** @param {Scene} scene */
export const hasCalls = (scene) => Boolean(scene.failedCall) || scene.steps.some(hasCode);

/**
 * The id of the call that the user most likely means. That is the call on show, or else the one
 * behind a pair that was clicked or searched for, the one that failed, or the step's first.
 * @param {Scene} scene
 * @param {import("./types.js").Position} position
 * @param {{chips: string[], lit: Set<string> | null, isSearch: boolean} | null} traced
 * @returns {string}
 */
export function chooseCall(scene, position, traced) {
  const shown = position.call === null ? null : scene.steps[position.step].calls[position.call];
  const steps = scene.steps.filter(hasCode);
  const step = scene.steps.slice(0, position.step + 1).findLast(hasCode) ?? steps[0];
  const pointedAt = traced && callOnThePath(scene, step, traced);
  const own = step?.calls.find((call) => call.code || !step.code?.note);
  const isOnFailingStep = scene.failedCall && (!own || position.step === scene.steps.length - 1);
  return shown?.id || pointedAt || (isOnFailingStep ? scene.failedCall : own?.id) || "";
}

/**
 * @param {Scene} scene @param {Step | undefined} step  where to look, unless a call wrote the chip itself
 * @param {{chips: string[], lit: Set<string> | null, isSearch: boolean}} traced
 */
function callOnThePath(scene, step, { chips, lit, isSearch }) {
  const [chip] = chips;
  if (!isSearch) {
    const calls = scene.steps.filter(hasCode).flatMap((one) => one.calls);
    const own = calls.find((call) => call.outputs.includes(chip)) ?? calls.find((call) => call.inputs.includes(chip));
    const id = own?.id ?? scene.otherCalls[chip];
    if (id) return id;
  }
  const onThePath = step?.calls.find((call) => [...call.inputs, ...call.outputs].some((id) => lit?.has(id)));
  return onThePath?.id ?? [...(lit ?? [])].map((id) => scene.otherCalls[id]).find(Boolean);
}
