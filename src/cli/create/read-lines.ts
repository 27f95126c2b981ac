import { limits } from "../../model/limits.ts";

export interface Line {
  number: number;
  bytes: Buffer;
}

export const crAdvice = "The file's lines end in CR alone. Save it with LF or CRLF line ends.";

export function hasCrLineEnds(line: Buffer): boolean {
  return line.toString().trim().includes("\r");
}

/**
 * The lines that each chunk completes, so a slow pipe's lines are not held back to fill a batch.
 * They stay bytes, because a line reader would turn bad UTF-8 into U+FFFD without a word.
 */
export async function* readLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Line[]> {
  let number = 1;
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const lines: Line[] = [];
    rest = Buffer.concat([rest, chunk]);
    for (let end = rest.indexOf("\n"); end >= 0; end = rest.indexOf("\n")) {
      lines.push({ number: number++, bytes: rest.subarray(0, end) });
      rest = rest.subarray(end + 1);
    }
    yield lines;
    if (rest.length > limits.requestBytes) {
      const problem = hasCrLineEnds(rest) ? crAdvice : `It is longer than ${limits.requestBytes} bytes.`;
      throw new Error(`Line ${number}: ${problem}`);
    }
  }
  if (rest.length > 0) yield [{ number, bytes: rest }];
}
