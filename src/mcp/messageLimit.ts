import { Transform } from 'node:stream';

/** The SDK closes the connection at a longer message. */
const MOST_BYTES = 10 * 1024 * 1024;
/** Of each end of a message that is too long, this much is searched for its id. */
const END_BYTES = 1024;
const LINE_FEED = 10;

const VALUE = String.raw`(?:-?\d+|"(?:[^"\\]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")`;
const PLAIN_MEMBER = String.raw`\s*"\w+"\s*:\s*${VALUE}\s*`;
// Only plain members may lie between the id and the outer brace, or it could be an argument named "id".
const ID_AT_START = new RegExp(String.raw`^\s*\{(?:${PLAIN_MEMBER},)*?\s*"id"\s*:\s*(${VALUE})`);
const ID_AT_END = new RegExp(String.raw`,\s*"id"\s*:\s*(${VALUE})\s*(?:,${PLAIN_MEMBER})*\}\s*$`);

/** Passes on whole lines. For one that is too long, `refuse` gets the line that answers it. */
export function withinMessageLimit(refuse: (answer: string) => void): Transform {
  let held: Buffer[] = [];
  let length = 0;
  let start: string | undefined;

  function hold(piece: Buffer): void {
    held.push(piece);
    if ((length += piece.length) <= MOST_BYTES) return;
    const bytes = Buffer.concat(held);
    start ??= bytes.toString('utf8', 0, END_BYTES);
    held = [bytes.subarray(-END_BYTES)];
  }

  return new Transform({
    // So that two lines are never joined into one chunk, which together could pass the SDK's limit.
    readableObjectMode: true,
    transform(chunk: Buffer, _, done): void {
      let from = 0;
      for (let end; (end = chunk.indexOf(LINE_FEED, from) + 1) > 0; from = end) {
        hold(chunk.subarray(from, end));
        const line = Buffer.concat(held);
        if (start === undefined) this.push(line);
        else refuse(refusalOf(start, line.toString()));
        [held, length, start] = [[], 0, undefined];
      }
      hold(chunk.subarray(from));
      done();
    },
  });
}

function refusalOf(start: string, end: string): string {
  const id = (ID_AT_START.exec(start) ?? ID_AT_END.exec(end))?.[1] ?? 'null';
  const error = { code: -32600, message: 'The message is over 10 MB, and was not read. Send shorter arguments.' };
  return `{"jsonrpc":"2.0","id":${id},"error":${JSON.stringify(error)}}\n`;
}
