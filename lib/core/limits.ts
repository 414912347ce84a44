const MB = 1024 * 1024;

export const LIMITS = {
  requestBytes: 32 * MB,
  functionSourceBytes: 1 * MB,
  providerEventBytes: 16 * MB,
  /** One message from a host. Twice a request, so that an inlet can add to the largest one. */
  hostMessageBytes: 64 * MB,
  /** What may wait for one host. */
  hostQueueCalls: 10_000,
  hostQueueBytes: 256 * MB,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}
