// The browser's side of `bindings.rs`. wasm-bindgen copies this file into the build.

/** @typedef {{name: string, bytes?: Uint8Array}} ChosenFile */

/** How long a download's data stays available, ms. */
const DOWNLOAD_LIFETIME = 60_000;

const TAB_STATE_KEY = "sidespin";

/**
 * Throws if storage is blocked.
 * @param {string} key
 * @returns {string | undefined}
 */
export function readStored(key) {
  return localStorage.getItem(key) ?? undefined;
}

/**
 * Replaces an item whole, or removes it. Throws if storage is blocked or full.
 * @param {string} key
 * @param {string | undefined} text
 * @returns {void}
 */
export function writeStored(key, text) {
  if (text === undefined) localStorage.removeItem(key);
  else localStorage.setItem(key, text);
}

/** @returns {string[]} None if storage is blocked. */
export function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {void}
 */
export function download(name, bytes) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFETIME);
}

/**
 * Reads files until `maxBytes` are used. Those that do not fit come with no bytes.
 * @param {Iterable<File>} files
 * @param {number} maxBytes
 * @returns {Promise<ChosenFile[]>}
 */
function readFiles(files, maxBytes) {
  let left = maxBytes;
  return Promise.all(
    Array.from(files, async (file) => {
      if (file.size > left) return { name: file.name };
      left -= file.size;
      const buffer = await file.arrayBuffer().catch(() => undefined);
      return { name: file.name, bytes: buffer && new Uint8Array(buffer) };
    }),
  );
}

/**
 * Opens the file picker. It has no filter, since phones grey out types that they do not know.
 * @param {number} maxBytes
 * @returns {Promise<ChosenFile[]>} None if it is cancelled.
 */
export function pickFiles(maxBytes) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve(readFiles(input.files ?? [], maxBytes));
    input.click();
  });
}

/** @type {ChosenFile[] | undefined} */
let dropped;

/**
 * The files that were dropped on the page since the last call. The first call starts listening.
 * @param {number} maxBytes
 * @returns {ChosenFile[]}
 */
export function takeDropped(maxBytes) {
  if (!dropped) {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", async (event) => {
      event.preventDefault();
      dropped = await readFiles(event.dataTransfer?.files ?? [], maxBytes);
    });
  }
  const files = dropped ?? [];
  dropped = [];
  return files;
}

/** @returns {Promise<void>} Resolves when the browser has had a chance to draw and take input. */
export function nextTurn() {
  return new Promise((resolve) => setTimeout(resolve));
}

/** @returns {boolean} */
export function prefersTouch() {
  return matchMedia("(pointer: coarse)").matches;
}

/** @returns {boolean} Whether the browser has full screen for pages, which an iPhone's has not. */
export function toggleFullScreen() {
  if (!document.fullscreenEnabled) return false;
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen({ navigationUI: "hide" });
  change.catch((error) => console.warn(error));
  return true;
}

/** @returns {string} The page's address, with no query or fragment. */
export function pageUrl() {
  return location.origin + location.pathname;
}

/** @type {string | undefined} */
let knownFragment;

/** @returns {string | undefined} What follows `#`, at first and whenever the user has changed it. */
export function takeFragment() {
  if (location.hash === knownFragment) return undefined;
  knownFragment = location.hash;
  return knownFragment.slice(1);
}

/**
 * Changes the address without adding to the history.
 * @param {string} fragment
 * @returns {void}
 */
export function setFragment(fragment) {
  history.replaceState(null, "", location.pathname + location.search + (fragment && `#${fragment}`));
  knownFragment = location.hash;
}

/**
 * @param {string} name
 * @returns {string | undefined}
 */
export function queryParameter(name) {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

/**
 * Tells the page of an event in the game.
 * @param {string} event
 * @returns {void}
 */
export function announce(event) {
  dispatchEvent(new Event(event));
}

/**
 * The item that lasts as long as this tab, through reloads. There is none if storage is blocked.
 * @returns {string | undefined}
 */
export function readTabState() {
  try {
    return sessionStorage.getItem(TAB_STATE_KEY) ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} text
 * @returns {boolean} Whether it was stored.
 */
export function writeTabState(text) {
  try {
    sessionStorage.setItem(TAB_STATE_KEY, text);
    return true;
  } catch {
    return false;
  }
}
