import * as z from 'zod';
import type { Command } from '../../protocol';
import type { Problem } from '../base/problems';
import type { CountTokens } from '../base/tokens';
import { mapTokensFor, MOST_ASKED_TOKENS } from '../codebase/codebase';
import type { ContextRequest } from '../context/projectContext';
import { locatePath } from '../references/locate';
import type { ReferenceHost } from '../references/reference';
import type { FileChange } from '../workspace/changes';
import { argumentsAsMeant } from './argumentsAsMeant';

/** Kept free in a result, for the marker that says it was cut. */
export const MARKER_TOKENS = 40;

export interface ToolHost extends ReferenceHost {
  /** What the project's context was loaded for. */
  request: ContextRequest;
  /** A result never takes more. */
  resultTokens: number;
  count: CountTokens;
  /** Real paths of the files and folders that are pinned read-only. */
  readOnly: string[];
}

/** A text that the user has yet to accept for a file. */
export interface ProposedEdit extends FileChange {
  after: string;
}

export interface ToolResult {
  /** For the model. */
  text: string;
  isError?: boolean;
  /** The real paths that it brings into play. */
  files?: string[];
  /** The real paths whose text or names it holds, where those are not its `files`. */
  drawnFrom?: string[];
  /** For the user. */
  problems?: Problem[];
  /** For the user to accept. `text` then follows the outcome. */
  changes?: FileChange[];
  /** For the user to allow. */
  command?: Command;
  /** Why the model wants THEORY.MD rewritten after its reply. */
  theoryReason?: string;
}

/** A call's arguments before they are checked. */
export type UncheckedArguments = Record<string, unknown>;

/** How a call shows in the reply: its kind, and a title of `verb` and the argument that `subject` names or gives. */
interface Label<Name extends string = string> {
  kind: string;
  verb: string;
  subject: Name | ((input: UncheckedArguments) => unknown);
}

/** One declaration serves the chat (`tools.ts`), and the server and the editor's manifest (`servedTools.ts`). */
export interface Tool<Host = ToolHost, Input extends z.ZodObject = z.ZodObject> {
  name: string;
  /** What other assistants show their users. */
  title?: string;
  description: string;
  input: Input;
  /** Turns other forms that models write into the one that `input` describes. */
  tidy?: (written: UncheckedArguments) => UncheckedArguments;
  label?: Label<keyof z.output<Input> & string>;
  /** The paths that a served call names, which tell the project that it is about. */
  paths?(input: z.output<Input>): string[];
  run(input: z.output<Input>, host: Host): Promise<ToolResult>;
}

/** Gives `run` the types of its arguments. */
export const defineTool = <Input extends z.ZodObject, Host = ToolHost>(tool: Tool<Host, Input>): Tool<Host> => tool;

/** Its message goes back to the model, which can then correct its call. */
export class ToolError extends Error {}

export const errorResult = (text: string): ToolResult => ({ text, isError: true });

/** A wrong call gives an error result. It rejects only when it is cancelled, or on a fault of ours. */
export async function callTool<Host>(tool: Tool<Host>, written: UncheckedArguments, host: Host): Promise<ToolResult> {
  try {
    const { data, error } = checkArguments(tool, written);
    if (!error) return await tool.run(data, host);
    return errorResult(error.issues.map(({ path, message }) => `"${path.join('.')}" ${message}.`).join(' '));
  } catch (error) {
    if (error instanceof ToolError) return errorResult(error.message);
    throw error;
  }
}

export function checkArguments<Host>(
  tool: Tool<Host>,
  written: UncheckedArguments,
): z.ZodSafeParseResult<UncheckedArguments> {
  const tidied = withoutNulls(tool.tidy?.(withoutNulls(written)) ?? written);
  return tool.input.safeParse(argumentsAsMeant(tool.input, tidied));
}

/** Models write null for an argument that they leave out. */
const withoutNulls = (written: UncheckedArguments) =>
  JSON.parse(JSON.stringify(written, (_, value: unknown) => value ?? undefined)) as UncheckedArguments;

export const textArgument = (description: string) => z.string('must be a string').describe(description);

/** The limit stays out of the schema, which a server may turn into a grammar with a rule for each character. */
export const requiredTextArgument = (description: string) =>
  textArgument(description)
    .trim()
    .min(1, 'must not be empty')
    .refine((text) => text.length <= 100_000, 'must not be over 100,000 characters');

export const LEAST_TOKENS = 256;

export const tokensArgument = z
  .int('must be a whole number from 256 to 32,000')
  .min(LEAST_TOKENS)
  .max(MOST_ASKED_TOKENS)
  .optional()
  .describe(`The most that the answer may take. ${mapTokensFor()} by default.`);

const NOT_A_LINE = 'must be a line number, counted from 1';

/** Models write numbers as strings, and 0 or -1 for "no limit", which gives `unlimited`. */
export const lineArgument = (description: string, unlimited = 1) =>
  z.coerce
    .number(NOT_A_LINE)
    .refine((line) => line >= -1, NOT_A_LINE)
    .transform((line) => (line < 1 ? unlimited : Math.floor(line)))
    .meta({ type: 'integer', description });

export const flagArgument = (description: string) => z.boolean('must be true or false').describe(description);

/** The absolute path that the model means, read as a mention would be. A bare name may be a new file's, so none is searched for. */
export async function pathFrom(written: string, host: ToolHost): Promise<string> {
  return (await locatePath({ kind: 'file', value: written, text: '', offset: 0 }, host)).path;
}

/** The first of `lines` that fit `tokens`. */
export function linesWithin(lines: string[], tokens: number, count: CountTokens): string[] {
  let room = tokens;
  const end = lines.findIndex((line) => (room -= count(`${line}\n`)) < 0);
  return end < 0 ? lines : lines.slice(0, end);
}
