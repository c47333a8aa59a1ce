// Any local user can open a named pipe, or create one with its name first. Each peer therefore proves that it can read the key
// in the private directory, before the client sends its environment and before the daemon runs anything.
import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Channel } from "./channel.ts";
import { FRAME } from "./frames.ts";

const NONCE_BYTES = 32;

/** Creates the key unless it exists. Only the holder of the start lock may call it. */
export function ensureKey(keyFile: string): void {
  if (!existsSync(keyFile)) writeFileSync(keyFile, randomBytes(NONCE_BYTES), { mode: 0o600 });
}

/** Sends the daemon's greeting, and returns whether the client has the key. */
export async function challengeClient(channel: Channel, keyFile: string): Promise<boolean> {
  const localNonce = randomBytes(NONCE_BYTES);
  channel.send(FRAME.greeting, localNonce);
  const response = await channel.next();
  if (response?.kind !== FRAME.proof) return false;
  const nonces = Buffer.concat([localNonce, response.body.subarray(0, NONCE_BYTES)]);
  if (!isProofValid(response.body.subarray(NONCE_BYTES), computeProof(keyFile, "client", nonces))) return false;
  channel.send(FRAME.proof, computeProof(keyFile, "daemon", nonces));
  return true;
}

/** Responds to the daemon's `greeting`, and returns whether the daemon has the key. */
export async function challengeDaemon(channel: Channel, keyFile: string, greeting: Buffer): Promise<boolean> {
  const localNonce = randomBytes(NONCE_BYTES);
  const nonces = Buffer.concat([greeting, localNonce]);
  channel.send(FRAME.proof, Buffer.concat([localNonce, computeProof(keyFile, "client", nonces)]));
  const response = await channel.next();
  return response?.kind === FRAME.proof && isProofValid(response.body, computeProof(keyFile, "daemon", nonces));
}

// `role` prevents a peer from replaying the other peer's proof.
function computeProof(keyFile: string, role: "client" | "daemon", nonces: Buffer): Buffer {
  return createHmac("sha256", readFileSync(keyFile)).update(role).update(nonces).digest();
}

function isProofValid(actual: Buffer, expected: Buffer): boolean {
  return actual.length === expected.length && timingSafeEqual(actual, expected);
}
