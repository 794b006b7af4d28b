import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import type { AnyMessage, Stream } from '@agentclientprotocol/sdk';
import { IN_OUR_CHAT } from '../../core/model/agentSession';
import { at, parseJson } from '../json';

const KEPT_OF_STDERR = 4000;
const MAX_LINE = 32 * 1024 * 1024;

export interface Launch {
  /** The path of the built `keeper.ts`. */
  keeper: string;
  program: string;
  args: string[];
  folder: string;
  /** Gets each line of stdout that is not the protocol. */
  onNoise: (line: string) => void;
}

/** A running agent, as a stream of messages. The SDK's own reader drops other output without a word. */
export class AgentProcess {
  readonly stream: Stream;
  /** Completes a sentence about the agent, once it and all that it started are gone. */
  readonly ended: Promise<string>;
  readonly #child: ChildProcessWithoutNullStreams;
  #stderr = '';

  constructor({ keeper, program, args, folder, onNoise }: Launch) {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1', PWD: folder, TERMINAL_CWD: folder, [IN_OUR_CHAT]: '1' };
    // Detached, so that what kills the extension host spares the keeper.
    const child = spawn(process.execPath, [keeper, program, ...args], {
      cwd: folder,
      env,
      detached: true,
      windowsHide: true,
    });
    this.#child = child;
    child.stdin.on('error', () => {});
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-KEPT_OF_STDERR);
    });
    this.ended = new Promise((resolve) => {
      child.on('error', (error) => resolve(`could not be started in ${folder} (${error.message})`));
      child.on('close', (code, signal) => resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`));
    });
    const messages = messagesOf(child.stdout.setEncoding('utf8'), onNoise);
    this.stream = {
      writable: new WritableStream({ write: (message) => void child.stdin.write(`${JSON.stringify(message)}\n`) }),
      readable: new ReadableStream({
        async pull(output) {
          const next = await messages.next();
          if (next.done) output.close();
          else output.enqueue(next.value);
        },
        cancel: () => void child.stdout.destroy(),
      }),
    };
  }

  /** From the end of its log. */
  get lastWords(): string {
    const lines = stripVTControlCharacters(this.#stderr)
      .trim()
      .split(/\s*\n\s*/);
    // A stack trace would crowd out the line that says what happened.
    return lines.findLast((line) => /^[\w.]*(Error|Exception)\b/.test(line)) ?? lines.slice(-3).join(' ').slice(-400);
  }

  stop(): void {
    this.#child.stdin.destroy();
  }
}

async function* messagesOf(output: AsyncIterable<string>, onNoise: (line: string) => void) {
  let pending = '';
  for await (const text of output) {
    const [first = '', ...rest] = text.split('\n');
    const lines = [pending + first, ...rest];
    pending = lines.pop() ?? '';
    if (pending.length > MAX_LINE) throw new Error('It sent a message of more than 32 MB');
    for (const line of lines) {
      // A progress message without a line end shares its line with the next message.
      const start = at(parseJson(line), 'jsonrpc') ? 0 : line.search(/\{\s*"jsonrpc"/);
      const message = start < 0 ? undefined : parseJson(line.slice(start));
      const noise = stripVTControlCharacters(message ? line.slice(0, start) : line).trim();
      if (noise) onNoise(noise);
      if (message) yield message as AnyMessage;
    }
  }
  if (pending.trim()) onNoise(stripVTControlCharacters(pending).trim());
}
