const KiB = 1024;
const MiB = 1024 * KiB;

/** docs/api.md lists these for users; ticketq.create_ticket holds SQL callers to the same. */
export const limits = {
  valueBytes: MiB,
  valueDepth: 100,
  progressBytes: 16 * KiB,
  metadataBytes: 8 * KiB,
  tags: 16,
  logLines: 1000,
  logLineLength: 2000,
  steps: 1000,
  dependenciesInCall: 100_000,
  workflowAnswerBytes: 48 * MiB,
  searchMs: 1000,
  requestBytes: 16 * MiB,
  answerBytes: 16 * MiB,
  listItems: 10_000,
  exchangeQueues: 16,
  statisticsRows: 100_000,
  nameLength: 1024,
  labelLength: 255,
  identifierLength: 128,
  failureLength: 8192,
  detailBytes: 16 * KiB,
  groupWeight: 1000,
  groupsListed: 1000,
  tokenLength: 16 * KiB,
  waitMs: 5 * 60_000,
  minPriority: -32_768,
  maxPriority: 32_767,
  maxInt: 2 ** 31 - 1,
} as const;
