// @ts-check
// Fetches the files of this release of the site. builder/site.py writes them.

/** The folder of this release, which is laid out as the mrviz package is. */
export const RELEASE = new URL("../../../../", import.meta.url);

/**
 * What the builder wrote into the page.
 * @type {{python: Record<string, number>, views: Record<string, string[]>}}
 * `python` has the size of each file that Python needs. `views` has the first views of each address.
 */
export const MANIFEST = JSON.parse(document.getElementById("manifest")?.textContent ?? "");

/**
 * Fetches a compressed file. The builder compresses them, because many file servers do not.
 * @param {string} path @param {(bytes: number) => void} [arrived]
 */
export async function fetchPacked(path, arrived) {
  const response = await fetch(new URL(`${path}.packed`, RELEASE));
  if (!response.ok || !response.body) throw new Error(`The server does not have ${path}.`);
  const counted = new TransformStream({
    transform(chunk, stream) {
      arrived?.(chunk.length);
      stream.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counted).pipeThrough(new DecompressionStream("gzip")));
}

/** @param {(share: number) => void} progress  from 0 to 1 @returns {Promise<import("./python.js").Files>} */
export async function fetchPython(progress) {
  const total = Object.values(MANIFEST.python).reduce((sum, size) => sum + size);
  let fetched = 0;
  /** @param {string} name */
  const read = async (name) => {
    const response = await fetchPacked(`python/${name}`, (bytes) => progress((fetched += bytes) / total));
    return [name, await response.arrayBuffer()];
  };
  return Object.fromEntries(await Promise.all(Object.keys(MANIFEST.python).map(read)));
}
