import type { Client, ClientOptions } from "@modelcontextprotocol/client";
import type { ReadVariable } from "../core/environment.ts";
import type { InFlightMap } from "../core/in-flight-map.ts";
import type { Secrets } from "../core/secrets.ts";
import type { InputHandler, PendingRequest } from "./pending-request.ts";
import type { RequestTransport } from "./request-transport.ts";

export type DescribeEndpoint = (env: ReadVariable) => Endpoint | Promise<Endpoint>;

export interface ConnectionOptions {
  /** How long a call may wait for a response or progress. Default: 60 s. */
  timeoutMs?: number | undefined;
  /** How long the server may take to start. Default: 60 s. */
  startupTimeoutMs?: number | undefined;
  /** The source of environment variables. Default: `process.env`. */
  env?: Readonly<Record<string, string | undefined>> | undefined;
  /** Additional values to redact from messages. */
  secrets?: Secrets | undefined;
  /** Handles elicitations for calls that have no handler of their own. Without one they are declined. */
  onInput?: InputHandler | undefined;
  /** Declares the sampling capability. Only a call that `mcpin serve` relays can fulfill a sampling request. */
  allowsSampling?: boolean | undefined;
  /** Called when an established session ends without `close`. The server's session state is lost. */
  onDisconnect?: ((reason: string) => void) | undefined;
}

/** A server's transport settings: a command or a URL. */
export interface Endpoint {
  /** The command or URL, as messages show it. */
  readonly label: string;
  /** Connects. It leaves nothing running when it fails or its signal is aborted. */
  open(context: ConnectContext): Promise<Session>;
}

/** What a connection provides to `Endpoint.open`. */
export interface ConnectContext {
  /** The server's name, for messages. */
  readonly name: string;
  /** Aborted, with an `McpinError`, on a startup timeout or on `close`. */
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
  /** Stops the startup timeout while `operation` runs, and then restarts it. */
  suspendTimeout<Result>(operation: Promise<Result>): Promise<Result>;
  createClient(options?: ClientOptions): Promise<Client>;
  /** Reports that the session accepts no more requests, and why. */
  onDisconnect(reason: string): void;
  /** Redacts the connection's secrets. Call it before truncating text: a partial secret does not match. */
  redact(text: string): string;
  /** Adds a credential that was obtained while connecting to the connection's secrets. */
  addSecret(secret: string): void;
}

/** An established MCP session. */
export interface Session {
  readonly client: Client;
  /** True if each exchange is a separate `fetch`, so that the session outlives the workerd request that opened it. */
  readonly isShareable?: boolean;
  close(): Promise<void>;
}

/** The state of a client that a connection created. Injected clients have none. */
export interface SessionState {
  readonly name: string;
  readonly timeoutMs: number | undefined;
  readonly onInput: InputHandler | undefined;
  readonly allowsSampling: boolean;
  /** The requests in flight, and those that were recently aborted. */
  readonly pendingRequests: InFlightMap<number, PendingRequest>;
  disconnectReason: string | undefined;
  /** Set by the handshake. */
  transport?: RequestTransport;
  /** Reads a variable from the connection's `env`, as the bound values of vendored tools do. */
  readonly readVariable: ReadVariable;
  redact(text: string): string;
}

export const sessionStates: WeakMap<object, SessionState> = new WeakMap();
