// Follows chips back to their input lines and on to the output.

export class Paths {
  /** @param {import("./types.js").Scene} scene */
  constructor(scene) {
    this.parents = new Map();
    this.children = new Map();
    for (const [id, chip] of Object.entries(scene.chips)) {
      this.parents.set(id, chip.from ?? []);
      for (const parent of chip.from ?? []) {
        if (!this.children.has(parent)) this.children.set(parent, []);
        this.children.get(parent).push(id);
      }
    }
  }

  /** The chips and their ancestors or descendants, nearest first. @param {string[]} ids */
  reach(ids, backwards) {
    const links = backwards ? this.parents : this.children;
    const found = new Set(ids);
    for (const id of found) for (const next of links.get(id) ?? []) found.add(next);
    return [...found];
  }

  /** @param {string[]} ids */
  whole(ids) {
    return new Set([...this.reach(ids, true), ...this.reach(ids, false)]);
  }
}
