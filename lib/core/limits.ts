const MB = 1024 * 1024;

export const LIMITS = {
  requestBytes: 32 * MB,
  uploadBytes: 50 * MB,
  functionSourceBytes: 1 * MB,
  providerEventBytes: 16 * MB,
  /** Characters. */
  toolResultLength: 50_000,
  toolCallsPerRound: 64,
  /** One message from a host. A host may escape a request's text to three times its size. */
  hostMessageBytes: 128 * MB,
  /** As base64, they must fit into one such message. */
  conversationImageBytes: 90 * MB,
  /** What may wait for one host. */
  hostQueueCalls: 10_000,
  hostQueueBytes: 256 * MB,
} as const;

export function megabytes(bytes: number): string {
  return `${bytes / MB} MB`;
}
