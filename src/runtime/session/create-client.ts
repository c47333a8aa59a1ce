import type * as Sdk from "@modelcontextprotocol/client";
import { InFlightMap } from "../core/in-flight-map.ts";
import { describeIssues } from "../errors.ts";
import { RequestTransport } from "./request-transport.ts";
import type { SessionState } from "./session.ts";

const CLIENT_INFO = { name: "mcpin", version: "1" };
const INVALID_RESULT: `${Sdk.SdkErrorCode}` = "INVALID_RESULT";

/** Creates an SDK client that handles elicitations, and wraps whichever transport it connects to in a `RequestTransport`. */
export async function createClient(state: SessionState, options: Sdk.ClientOptions = {}): Promise<Sdk.Client> {
  // In a CommonJS project, `import()` and `import type` resolve to different declarations of the same classes.
  const sdk = (await import("@modelcontextprotocol/client")) as unknown as typeof Sdk;
  // A server may list different tools for different capabilities, so these are the same on every entry point.
  const capabilities = {
    elicitation: { form: {}, url: {} },
    ...(state.allowsSampling && { sampling: {} }),
    extensions: { "io.modelcontextprotocol/tasks": {} },
  };

  class RuntimeClient extends sdk.Client {
    override async connect(inner: Sdk.Transport, connectOptions?: Sdk.RequestOptions): Promise<void> {
      const transport = new RequestTransport(inner, sdk);
      try {
        await super.connect(transport, connectOptions);
      } catch (error) {
        if ((error as { code?: unknown }).code !== INVALID_RESULT) throw error;
        // The SDK's message is a JSON dump of the validation issues.
        const { issues } = await sdk.specTypeSchemas.InitializeResult["~standard"].validate(transport.handshakeResult);
        throw new Error(`its initialize result is invalid (${describeIssues(issues ?? [])})`);
      }
      if (this.getProtocolEra() === "modern")
        transport.envelope = {
          [sdk.PROTOCOL_VERSION_META_KEY]: this.getNegotiatedProtocolVersion(),
          [sdk.CLIENT_INFO_META_KEY]: CLIENT_INFO,
          [sdk.CLIENT_CAPABILITIES_META_KEY]: capabilities,
        };
      state.transport = transport;
    }
  }

  // The default logger writes to stdout, which belongs to the application.
  const client = new RuntimeClient(CLIENT_INFO, { logger: {}, capabilities, ...options });
  client.setRequestHandler("elicitation/create", async ({ params }, { mcpReq }) => {
    // Since 2026-07-28 the runtime's calls receive elicitations in results, so this one belongs to a direct user.
    const session =
      client.getProtocolEra() === "modern" ? { ...state, pendingRequests: new InFlightMap<number, never>() } : state;
    return (await import("./elicitation.ts")).handleElicitation(params, session, mcpReq.signal);
  });
  if (state.allowsSampling)
    client.setRequestHandler("sampling/createMessage", async ({ params }, { mcpReq }) => {
      const candidates = state.pendingRequests.listValues().filter((pending) => pending.canElicit);
      const { handleSampling } = await import("./sampling.ts");
      return (await handleSampling(params, candidates, mcpReq.signal)) as Sdk.CreateMessageResult;
    });
  return client;
}
