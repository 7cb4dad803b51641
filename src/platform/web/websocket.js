// The browser's side of `websocket.rs`. wasm-bindgen copies this file into the build.

/** A hidden tab takes no messages. Past this many the connection is closed, and is made again later. */
const QUEUE_LENGTH = 4096;

/** @type {Map<number, {socket: WebSocket, unsent: Uint8Array<ArrayBuffer>[], received: Uint8Array[]}>} */
const connections = new Map();
let lastId = 0;

/**
 * @param {string} url
 * @param {number} maxBytes The longest message to receive.
 * @returns {number} The connection's id.
 */
export function openSocket(url, maxBytes) {
  const id = ++lastId;
  let socket;
  try {
    socket = Object.assign(new WebSocket(url), { binaryType: "arraybuffer" });
  } catch {
    // The address is malformed, or is not secure on a secure page. The id then counts as closed.
    return id;
  }
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const unsent = [];
  /** @type {Uint8Array[]} */
  const received = [];
  socket.onopen = () => unsent.splice(0).forEach((message) => socket.send(message));
  socket.onmessage = ({ data }) => {
    const isAccepted = data instanceof ArrayBuffer && data.byteLength <= maxBytes && received.length < QUEUE_LENGTH;
    if (isAccepted) received.push(new Uint8Array(data));
    else socket.close();
  };
  connections.set(id, { socket, unsent, received });
  return id;
}

/**
 * @param {number} id
 * @param {Uint8Array} message A view of the module's memory, which must not be kept.
 * @returns {void}
 */
export function sendMessage(id, message) {
  const connection = connections.get(id);
  if (connection?.socket.readyState === WebSocket.CONNECTING) connection.unsent.push(message.slice());
  if (connection?.socket.readyState === WebSocket.OPEN) connection.socket.send(message.slice());
}

/**
 * Throws once the connection has closed and its messages have been taken.
 * @param {number} id
 * @returns {Uint8Array | undefined}
 */
export function takeMessage(id) {
  const connection = connections.get(id);
  const message = connection?.received.shift();
  if (!connection || (!message && connection.socket.readyState >= WebSocket.CLOSING)) throw new Error("closed");
  return message;
}

/**
 * @param {number} id
 * @returns {void}
 */
export function closeSocket(id) {
  connections.get(id)?.socket.close();
  connections.delete(id);
}
