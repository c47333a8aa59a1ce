import { createHmac, hash, randomBytes, randomUUID } from "node:crypto";
import { createRequestStateCodec } from "@modelcontextprotocol/server";
import { decodeBigNumbersInText } from "../../runtime/core/big-numbers.ts";
import { toCanonicalJson } from "../../runtime/core/canonical-json.ts";
import { createParamsError } from "../errors.ts";

const LIFETIME_SECONDS = 600;
const MAX_SUSPENDED_COUNT = 1000;

/** What `serve` needs to continue a 2026 client's request. The client carries it, so any replica can do that. */
export interface RequestState {
  /** The digest of the call that the client was asked to approve. */
  pendingApproval?: string | undefined;
  /** The digest of the call that the client approved in an earlier round. */
  approval?: string | undefined;
  /** The request state of a 2026 server. */
  upstream?: unknown;
  /** The key of a request that is suspended in one replica. */
  suspension?: string | undefined;
}

export interface Suspended {
  abort(): void;
}

/** Signs and verifies request state, and holds the suspended requests of this replica. */
export class RequestStates {
  private readonly codec: ReturnType<typeof createRequestStateCodec<RequestState & { request: string }>>;
  private readonly suspensions = new Map<string, { request: Suspended; timer: NodeJS.Timeout }>();

  constructor(secret: string | undefined) {
    const key = secret === undefined ? randomBytes(32) : createHmac("sha256", secret).update("request state").digest();
    this.codec = createRequestStateCodec({ key, ttlSeconds: LIFETIME_SECONDS });
  }

  /** The state is valid only for a request with an equal `identity`. */
  sign(state: RequestState, identity: unknown): Promise<string> {
    return this.codec.mint({ ...state, request: getDigest(identity) });
  }

  /** Rejects with an invalid params error if the state is forged, has expired or belongs to another request. */
  async verify(signedState: unknown, identity: unknown): Promise<RequestState> {
    const state = await this.codec.verify(String(signedState), undefined as never).catch(() => undefined);
    if (state?.request === getDigest(identity)) return state;
    throw createParamsError("Invalid or expired requestState", { reason: "invalid_request_state" });
  }

  /** Holds `request` until it is taken, and returns its key. It is aborted when it expires, or is the oldest of too many. */
  suspend(request: Suspended): string {
    if (this.suspensions.size >= MAX_SUSPENDED_COUNT)
      this.take(this.suspensions.keys().next().value as string)?.abort();
    const key = randomUUID();
    const timer = setTimeout(() => this.take(key)?.abort(), LIFETIME_SECONDS * 1000).unref();
    this.suspensions.set(key, { request, timer });
    return key;
  }

  take(key: string): Suspended | undefined {
    const { request, timer } = this.suspensions.get(key) ?? {};
    this.suspensions.delete(key);
    clearTimeout(timer);
    return request;
  }

  abortSuspended(): void {
    for (const key of this.suspensions.keys()) this.take(key)?.abort();
  }
}

/** A digest that is equal in every replica, whatever the order of keys. */
export function getDigest(value: unknown): string {
  return hash("sha256", decodeBigNumbersInText(toCanonicalJson(value)), "base64url");
}
