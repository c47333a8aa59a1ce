import { isJsonObject, type JsonObject } from "../runtime/core/json.ts";
import { createParamsError } from "./errors.ts";
import type { Gateway } from "./gateway.ts";
import { subscribeToResource } from "./methods/resources.ts";

const MAX_SUBSCRIPTIONS = 1000;

/** The resources to which one session or one `subscriptions/listen` request subscribes. */
export class Subscriptions {
  private readonly gateway: Gateway;
  private readonly byUri = new Map<string, Promise<() => void>>();

  constructor(gateway: Gateway) {
    this.gateway = gateway;
  }

  has(uri: string): boolean {
    return this.byUri.has(uri);
  }

  async add(uri: string): Promise<void> {
    if (this.byUri.size >= MAX_SUBSCRIPTIONS)
      throw createParamsError("The limit of 1,000 resource subscriptions is reached.");
    try {
      await this.byUri.getOrInsertComputed(uri, () => subscribeToResource(this.gateway, uri));
    } catch (error) {
      this.byUri.delete(uri);
      throw error;
    }
  }

  /** Subscribes to the resources in the params of `subscriptions/listen`, whose acknowledgement has no errors. */
  addFromFilter(params: JsonObject | undefined): void {
    const uris = isJsonObject(params?.["notifications"]) && params["notifications"]["resourceSubscriptions"];
    for (const uri of Array.isArray(uris) ? uris : []) this.add(String(uri)).catch(() => undefined);
  }

  delete(uri: string): void {
    this.byUri.get(uri)?.then(
      (unsubscribe) => unsubscribe(),
      () => undefined,
    );
    this.byUri.delete(uri);
  }

  clear(): void {
    for (const uri of this.byUri.keys()) this.delete(uri);
  }
}
