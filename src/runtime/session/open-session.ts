import { InFlightMap } from "../core/in-flight-map.ts";
import { addSecret, redact, type Secrets } from "../core/secrets.ts";
import { describeError, isMcpinError, McpinError, redactError } from "../errors.ts";
import { createClient } from "./create-client.ts";
import { createEnvironmentReader } from "./environment-reader.ts";
import {
  type ConnectionOptions,
  type DescribeEndpoint,
  type Session,
  type SessionState,
  sessionStates,
} from "./session.ts";

const DEFAULT_STARTUP_TIMEOUT_MS = 60_000;

/** Opens one session. Aborting `controller` cancels the attempt. Errors and disconnect reasons are redacted. */
export async function openSession(
  name: string,
  describeEndpoint: DescribeEndpoint,
  options: ConnectionOptions & { secrets: Secrets },
  controller: AbortController,
): Promise<Session> {
  const { secrets } = options;
  const state: SessionState = {
    name,
    timeoutMs: options.timeoutMs,
    onInput: options.onInput,
    allowsSampling: options.allowsSampling === true,
    pendingRequests: new InFlightMap(),
    disconnectReason: undefined,
    readVariable: createEnvironmentReader(name, options.env, secrets),
    redact: (text) => redact(text, secrets),
  };
  const timeoutMs = options.startupTimeoutMs ?? DEFAULT_STARTUP_TIMEOUT_MS;
  // A session never keeps the process alive, so this timer does until the server responds.
  const onTimeout = (): void => {
    const message = `it did not respond within the startup timeout of ${timeoutMs / 1000} s`;
    controller.abort(new McpinError("startup_timeout", message, { server: name }));
  };
  let timer = setTimeout(onTimeout, timeoutMs);
  let session: Session | undefined;
  try {
    const endpoint = await describeEndpoint(state.readVariable);
    session = await endpoint.open({
      name,
      signal: controller.signal,
      timeoutMs,
      suspendTimeout(operation) {
        clearTimeout(timer);
        return operation.finally(() => {
          timer = setTimeout(onTimeout, timeoutMs);
        });
      },
      createClient: (clientOptions) => createClient(state, clientOptions),
      redact: state.redact,
      addSecret: (secret) => addSecret(secrets, secret, "***"),
      onDisconnect(reason) {
        state.disconnectReason ??= state.redact(reason);
        if (session) options.onDisconnect?.(state.disconnectReason);
      },
    });
    sessionStates.set(session.client, state);
    return session;
  } catch (error) {
    const failure = isMcpinError(error)
      ? error
      : new McpinError("connect_failed", describeError(error), { server: name });
    throw redactError(failure, state.redact);
  } finally {
    clearTimeout(timer);
  }
}
