// The browser's side of `video.rs`. wasm-bindgen copies this file into the build.

/** A seek is this far into a frame, s, which allows for the rounding of its time. */
const SEEK_MARGIN = 0.001;

/** The next frame is looked for in steps of this length, s: the interval of a phone's slow motion. */
const SEARCH_STEP = 1 / 240;

/** @type {HTMLVideoElement | undefined} */
let opened;

/**
 * @param {HTMLVideoElement} video
 * @param {string} event
 * @returns {Promise<unknown>} Resolves at the event, and rejects if the video cannot be decoded.
 */
function next(video, event) {
  return new Promise((resolve, reject) => {
    video.addEventListener(event, resolve, { once: true });
    video.onerror = () => reject(new Error("this browser cannot decode it"));
  });
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<number>} Its duration, s.
 */
export async function openVideo(bytes) {
  if (!("VideoFrame" in globalThis)) throw new Error("this browser does not give the times of frames");
  if (opened) URL.revokeObjectURL(opened.src);
  const src = URL.createObjectURL(new Blob([bytes]));
  opened = Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "auto", src });
  opened.load();
  await next(opened, "loadeddata");
  if (!Number.isFinite(opened.duration) || !opened.videoWidth) throw new Error("it has no picture, or no stated length");
  return opened.duration;
}

/**
 * @param {HTMLVideoElement} video
 * @param {number} time
 * @returns {Promise<number>} The time of the frame that then shows, s.
 */
async function seek(video, time) {
  video.currentTime = Math.max(time, 0);
  await next(video, "seeked");
  const frame = new VideoFrame(video);
  const shown = frame.timestamp / 1e6;
  frame.close();
  return shown;
}

/**
 * The frame that is `step` frames on from the one that shows at `time`, as RGBA.
 * @param {number} time
 * @param {number} step
 * @returns {Promise<{time: number, width: number, height: number, pixels: Uint8Array}>}
 */
export async function readFrame(time, step) {
  const video = opened;
  if (!video) throw new Error("no video is open");
  let shown = await seek(video, time + SEEK_MARGIN);
  for (let left = Math.abs(step); left > 0; left--) {
    const from = shown;
    if (step < 0) shown = await seek(video, from - SEEK_MARGIN);
    // A browser does not tell the frame rate, so the next frame is found by trying later times.
    for (let at = from + SEEK_MARGIN + SEARCH_STEP; step > 0 && shown === from && at < video.duration; at += SEARCH_STEP) {
      shown = await seek(video, at);
    }
  }
  const [width, height] = [video.videoWidth, video.videoHeight];
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  if (!context) throw new Error("the frame is too large");
  context.drawImage(video, 0, 0);
  return { time: shown, width, height, pixels: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
}
