/** Well above real use. Input past one of these is refused before anything is measured. */
export const LIMITS = {
  cases: 10_000,
  frames: 100_000,
  viewport: 8192,
  fileBytes: 256 * 2 ** 20,
  /** A reply crosses to the browser as one message, in base64. */
  replyBytes: 64 * 2 ** 20,
  /** GitHub refuses a larger file. */
  recordingBytes: 100 * 2 ** 20,
  timeoutSeconds: 86_400,
} as const;
