/** The frame kinds, in protocol order. */
export const FRAME = {
  /** Daemon: it has accepted this client. Contains a nonce if the address has a key. */
  greeting: 1,
  /** Both peers: an HMAC that proves possession of the key. */
  proof: 2,
  /** Client: a `Request` as JSON. */
  request: 3,
  /** Daemon: requests the next chunk of the file at this path, or of stdin if the path is empty. */
  read: 4,
  /** Client: the requested chunk. An empty chunk means end of file. */
  input: 5,
  /** Client: the message of the read error. */
  inputError: 6,
  /** Daemon: after this frame, a tool may have run. */
  sending: 7,
  stdout: 8,
  stderr: 9,
  /** Daemon: the exit code, as one byte. */
  exit: 10,
} as const;

export interface Frame {
  kind: number;
  body: Buffer;
}

/** A command line, with the process state of its CLI client. */
export interface Request {
  program: string;
  argv: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  umask: number;
  terminal: { stdin: boolean; stdout: boolean; stderr: boolean };
  /** Whether this client launched the daemon. */
  launched: boolean;
}

const HEADER_BYTES = 5;
/** Far above operating system limits on argv and the environment. Input and output are sent in smaller chunks. */
export const MAX_FRAME_BYTES = 32 * 1024 * 1024;

/** A frame is its kind in one byte, its body's length in four, and the body. */
export function encodeFrame(kind: number, body: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  frame[0] = kind;
  getLengthField(frame).setUint32(0, body.length);
  frame.set(body, HEADER_BYTES);
  return frame;
}

/** Returns a function that consumes a stream's chunks. It throws on an invalid frame header. */
export function createFrameReader(onFrame: (frame: Frame) => void): (chunk: Buffer) => void {
  let chunks: Buffer[] = [];
  let bufferedBytes = 0;
  let requiredBytes = HEADER_BYTES;
  return (chunk) => {
    chunks.push(chunk);
    bufferedBytes += chunk.length;
    if (bufferedBytes < requiredBytes) return;
    let remainder = chunks.length === 1 ? chunk : Buffer.concat(chunks, bufferedBytes);
    for (requiredBytes = HEADER_BYTES; remainder.length >= requiredBytes; requiredBytes = HEADER_BYTES) {
      const kind = remainder[0] as number;
      const length = getLengthField(remainder).getUint32(0);
      if (kind < FRAME.greeting || kind > FRAME.exit || length > MAX_FRAME_BYTES)
        throw new Error(`The peer sent an invalid frame header (kind ${kind}, length ${length}).`);
      requiredBytes += length;
      if (remainder.length < requiredBytes) break;
      onFrame({ kind, body: remainder.subarray(HEADER_BYTES, requiredBytes) });
      remainder = remainder.subarray(requiredBytes);
    }
    chunks = remainder.length > 0 ? [remainder] : [];
    bufferedBytes = remainder.length;
  };
}

// Buffer's own integer methods are compiled on first use, which would slow every warm call.
function getLengthField(frame: Buffer): DataView {
  return new DataView(frame.buffer, frame.byteOffset + 1);
}
