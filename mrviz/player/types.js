// The scene that mrviz/views/figure/scene.py makes. This file holds types only.

/**
 * @typedef {object} Scene
 * @property {{split: string, title: string, file: string}[]} maps  one for each row of boxes
 * @property {{title: string, file: string, badge: string, partition?: number}[]} reducers
 * @property {Record<string, Chip>} chips
 * @property {Step[]} steps
 * @property {Band[]} bands
 * @property {string[]} counters  their names
 * @property {string[] | null} failed  the chips at fault, if the job failed
 * @property {string} failedCall  the id of the call at fault, if there is one
 * @property {Record<string, string>} otherCalls  by a result's chip, the id of its call, if no step lists that
 * @property {string[]} found  the chips of a key that was searched for
 * @property {string} note  what was folded
 * @property {string[]} legend  what else in the drawing needs a word
 * @property {string} notice  said above the figure
 * @property {[string, string][][]} source  the job's lines, as pieces with their CSS classes
 * @property {string[]} side  the names of what every task is given
 * @property {boolean} combines
 * @property {number} reducerCount
 *
 * @typedef {object} Chip
 * @property {"line" | "pair" | "rest"} kind
 * @property {string[]} key  its fields
 * @property {string} [value]
 * @property {number} n  how many pairs or lines it stands for
 * @property {number | null} [partition]
 * @property {string[]} [from]  the chips that it came from
 * @property {string} [why]
 * @property {string} [assign]  the key's name, if it can be sent to another reducer
 *
 * @typedef {object} Step
 * @property {string} name
 * @property {string} title
 * @property {string} caption
 * @property {Record<string, Cluster[]>} cells  only the cells that this step changes
 * @property {number[] | null} stress  the key's fields that this step looks at
 * @property {(number | null)[]} counters
 * @property {Call[]} calls
 * @property {{lines: number[], note: string}} runs  the lines of the job that it calls
 * @property {{title: string, note: string, lines: [string, string][][]} | null} code
 *
 * @typedef {object} Call
 * @property {string} id  see model/call_id.py
 * @property {string[]} printed
 * @property {string} caption
 * @property {[string, string[]][]} given
 * @property {string[]} wrote
 * @property {Step["code"]} [code]  a hook has its own
 * @property {string[]} inputs
 * @property {string[]} outputs
 * @property {(number | null)[]} counters
 *
 * @typedef {{chips: string[], label?: string, bracket?: boolean}} Cluster
 * @typedef {{map: number, reducer: number, pairs: number, chips: string[], why: string}} Band
 * @typedef {object} Position
 * @property {number} step
 * @property {number | null} call  null for a whole step
 * @property {number} [line]  the step within the call that is open in Line by line
 * @property {{inputs: string[], outputs: string[]}[]} [made]  the calls made by then, the last perhaps in part
 *
 * @typedef {{x: number, y: number, w: number, h: number}} Rect
 */
export {};
