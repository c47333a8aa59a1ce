/** The rejection of a request before it is dispatched. Its response has a JSON-RPC error as its body. */
export class HttpError extends Error {
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(status: number, message: string, headers: Record<string, string> = {}) {
    super(message);
    this.status = status;
    this.headers = headers;
  }
}

export function createLimitError(limit: string): HttpError {
  return new HttpError(503, `The limit of ${limit} is reached, so the request was not executed.`, {
    "retry-after": "1",
  });
}
