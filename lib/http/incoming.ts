/** As much of a request as Sluice reads. Next's routes and the streaming ones both provide it. */
export interface Incoming extends Pick<Request, "method" | "url" | "headers"> {
  body: AsyncIterable<Uint8Array> | null;
}
