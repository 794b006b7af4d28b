import * as z from 'zod';
import type { Command } from '../../protocol';
import type { Problem } from '../base/problems';
import type { CountTokens } from '../base/tokens';
import type { ContextRequest } from '../context/projectContext';
import type { ToolSchema } from '../model/messages';
import { locatePath } from '../references/locate';
import type { ReferenceHost } from '../references/reference';
import type { FileChange } from '../workspace/changes';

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
export type Written = Record<string, unknown>;

/** How a call shows in the reply: its kind, and a title of `verb` and the argument that `subject` names or gives. */
interface Label<Name extends string = string> {
  kind: string;
  verb: string;
  subject: Name | ((input: Written) => unknown);
}

interface ToolDefinition<Input extends z.ZodObject> {
  name: string;
  description: string;
  input: Input;
  /** Turns other forms that models write into the one that `input` describes. */
  tidy?: (written: Written) => Written;
  label: Label<keyof z.output<Input> & string>;
  run(input: z.output<Input>, host: ToolHost): Promise<ToolResult>;
}

export interface Tool {
  schema: ToolSchema;
  label: Label;
  /** Throws a `ToolError` for a wrong call. */
  run(input: Written, host: ToolHost): Promise<ToolResult>;
}

/** Its message goes back to the model, which can then correct its call. */
export class ToolError extends Error {}

export function defineTool<Input extends z.ZodObject>(definition: ToolDefinition<Input>): Tool {
  const { name, description, input, label, tidy = (written) => written } = definition;
  const { type, properties, required = [] } = z.toJSONSchema(input, { io: 'input' });
  return {
    schema: { name, description, parameters: { type, properties, required } },
    label,
    async run(written, host) {
      const parsed = input.safeParse(withoutNulls(tidy(withoutNulls(written))));
      if (parsed.success) return definition.run(parsed.data, host);
      throw new ToolError(parsed.error.issues.map(({ path, message }) => `"${path.join('.')}" ${message}.`).join(' '));
    },
  };
}

/** Models write null for an argument that they leave out. */
const withoutNulls = (written: Written) =>
  JSON.parse(JSON.stringify(written, (_, value: unknown) => value ?? undefined)) as Written;

export const textArgument = (description: string) => z.string('must be a string').describe(description);

const NOT_A_LINE = 'must be a line number, counted from 1';

/** Models write numbers as strings, and 0 or -1 for "no limit", which gives `unlimited`. */
export const lineArgument = (description: string, unlimited = 1) =>
  z.coerce
    .number(NOT_A_LINE)
    .refine((line) => line >= -1, NOT_A_LINE)
    .transform((line) => (line < 1 ? unlimited : Math.floor(line)))
    .meta({ type: 'integer', description });

/** Models write these as strings too. */
export const flagArgument = (description: string) =>
  z
    .preprocess((value) => (value === 'true' ? true : value !== 'false' && value), z.boolean('must be true or false'))
    .describe(description);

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
