// @ts-check
// A job's rounds, as mrviz/views/figure/story.py sends them, and paths that run through several.
import { Paths } from "./paths.js";

/**
 * @typedef {object} Round
 * @property {string} name
 * @property {import("./types.js").Scene} scene
 * @property {number | null} shuffled  pairs; null if the round failed, or if that is a secret
 * @property {[string, number][]} counters  the job's own
 * @property {Record<string, [number, string][]>} from  for an input chip, each round and chip that it was
 *
 * @typedef {object} Told
 * @property {Round[]} rounds
 * @property {import("./types.js").Scene["source"]} source
 * @property {string} failure  of the driver
 * @property {import("./pictures.js").Picture | null} picture
 * @property {number | null} opening  the round that a figure opens on, if that is not the last
 */

/** @param {import("./types.js").Scene} scene @returns {Told} */
function alone(scene) {
  const rounds = [{ name: "", scene, shuffled: null, counters: [], from: {} }];
  return { rounds, source: scene.source, failure: "", picture: null, opening: null };
}

/** A counter's value as text. One that counts billionths comes as a fraction. @param {number} value */
export const counted = (value) => value.toLocaleString("en-US", { maximumFractionDigits: 9 });

export class Story {
  /** @param {Told | import("./types.js").Scene} sent  a job with no driver sends just its scene */
  constructor(sent) {
    const told = "rounds" in sent ? sent : alone(sent);
    this.sent = sent;
    this.hasRounds = told === sent;
    this.rounds = told.rounds;
    this.failure = told.failure;
    this.picture = told.picture;
    this.opening = told.opening;
    for (const { scene } of this.rounds) scene.source = told.source;
    /** @type {Paths[]} */
    this.paths = [];
  }

  /** @param {number | null | undefined} round  none stands for the last */
  nearest(round) {
    return Math.min(round ?? Infinity, this.rounds.length - 1);
  }

  /** Whether a round's output shows the job's result, so that Play there starts over. @param {number} round */
  showsResult(round) {
    return round === this.opening || round === this.rounds.length - 1;
  }

  /**
   * Follows some chips of one round into all the others. For an earlier round, that gives the
   * results that led to them. For a later one, it gives the inputs that they became.
   * @param {number} start @param {string[]} chips
   * @returns {string[][]}
   */
  follow(start, chips) {
    const found = this.rounds.map((_, n) => new Set(n === start ? chips : []));
    /** @param {number} n @param {boolean} backwards @returns {string[]} */
    const reach = (n, backwards) => {
      if (!found[n].size) return [];
      return (this.paths[n] ??= new Paths(this.rounds[n].scene)).reach([...found[n]], backwards);
    };
    for (let n = start; n > 0; n--) {
      for (const [round, id] of reach(n, true).flatMap((chip) => this.rounds[n].from[chip] ?? [])) found[round].add(id);
    }
    /** @type {Set<string>[]} */
    const ends = [];
    for (let n = start; n < this.rounds.length; n++) {
      for (const [id, origins] of Object.entries(this.rounds[n].from)) {
        if (origins.some(([round, origin]) => ends[round]?.has(origin))) found[n].add(id);
      }
      ends[n] = new Set(reach(n, false));
    }
    return found.map((ids) => [...ids]);
  }
}
