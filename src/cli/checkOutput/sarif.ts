import { version } from '../../../package.json';
import type { Problem } from '../../core/base/problems';
import { withoutControls } from '../terminal';
import type { CheckResult } from './summary';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';
const LEVELS = { error: 'error', warning: 'warning', hint: 'note' };

/** A log in the Static Analysis Results Interchange Format, which code scanning services read. */
export function sarifOf({ problems, base, assistants }: CheckResult): string {
  const codes = [...new Set(problems.map(({ code }) => code))].sort();
  const run = {
    tool: { driver: { name: 'hermes-context', version, rules: codes.map((id) => ({ id })) } },
    columnKind: 'utf16CodeUnits',
    results: problems.map((found) => ({
      ruleId: found.code,
      ruleIndex: codes.indexOf(found.code),
      level: LEVELS[found.severity],
      ...placedMessageOf(found),
      ...(base && { baselineState: 'new' }),
    })),
    ...(base && { properties: { base, assistants } }),
  };
  return JSON.stringify({ $schema: SCHEMA, version: '2.1.0', runs: [run] }, undefined, 2);
}

/** GitHub refuses a result without a place, so one that lies outside the project stands at its root. */
function placedMessageOf({ message, path, line = 1, columns }: Problem): object {
  const isInProject = path !== undefined && !/^(~|\.\.|[A-Z]:|)\//.test(path);
  const uri = isInProject ? path.split('/').map(encodeURIComponent).join('/') : '.';
  const region = { startLine: line, ...(columns && { startColumn: columns[0] + 1, endColumn: columns[1] + 1 }) };
  const artifactLocation = { uri, uriBaseId: '%SRCROOT%' };
  return {
    message: { text: literal(path && !isInProject ? `${path}:${line}: ${message}` : message) },
    locations: [{ physicalLocation: { artifactLocation, ...(isInProject && { region }) } }],
  };
}

/** In a SARIF message, `[a](b)` is a link and `{0}` a placeholder. */
const literal = (text: string): string =>
  withoutControls(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&');
