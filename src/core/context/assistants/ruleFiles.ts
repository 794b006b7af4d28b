import type { Gate } from '../../workspace/gate';
import type { Candidate } from '../formats/discovery';
import { formatOf, SOUL, THEORY } from '../formats/formats';
import type { RuleFormat } from './assistant';
import type { RuleFile } from './coverage';

const isRule = (format: RuleFormat) => !format.kind && format !== SOUL && format !== THEORY;

/** The project's rule files among its context files. Skills and commands are no rules. */
export function ruleFilesAmong(gate: Gate, files: (Candidate | { file: string })[]): RuleFile[] {
  return files.flatMap((one) => {
    const found = 'format' in one ? one : formatOf(one.file);
    return found && isRule(found.format) && gate.rootOf(one.file)
      ? [{ file: one.file, directory: found.directory }]
      : [];
  });
}
