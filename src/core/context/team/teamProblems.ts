import type { Problem } from '../../base/problems';
import { isInside, parentOf } from '../../workspace/paths';
import type { Assistant } from '../assistants/assistant';
import { Settings } from '../assistants/settings';
import { formatOf } from '../formats/formats';
import { MAX_INCLUDE_DEPTH } from '../limits';
import { flattenSources, type Source } from '../projectContext';
import type { TeamFile } from './teamFile';

const OF_GATE_OR_SCANNER = ['file.forbidden', 'file.untrusted', 'secret.redacted', 'injection.blocked'];
/** For an assistant that the team does not name, these are hints. */
const ABOUT_ONE_ASSISTANT = ['rule.unseen', 'rule.repeated'];

const lookupsOf = (assistant: Assistant) => assistant.lookups(new Settings());
/** Our own loader's limits, each with the test of whether an assistant has it too. */
const OUR_LIMITS: Record<string, (assistant: Assistant) => boolean> = {
  'file.truncated': (assistant) => lookupsOf(assistant).some(({ limit }) => limit && 'characters' in limit),
  'include.depth': (assistant) =>
    lookupsOf(assistant).some(({ imports }) => imports && imports.depth <= MAX_INCLUDE_DEPTH),
  'budget.exceeded': () => false,
};

/** The problems that a team wants reported, at its levels. `sources` are all context files of its project. */
export function withTeamLevels(team: TeamFile, problems: Problem[], sources: Source[]): Problem[] {
  if (!team.exists) return problems;
  const root = parentOf(team.file) ?? team.file;
  // `exclude` is for samples. It must not hide an attack or a secret in a file that real work loads.
  const inUse = filesOf(sources.filter(({ file }) => !team.excludes(file) || formatOf(file)?.directory === root));
  const namesAny = team.assistants.length > 0;
  return problems.flatMap((found): Problem[] => {
    const { code, file = team.file } = found;
    if (!isInside(root, file)) return [found];
    if (file !== team.file && team.excludes(file) && !(OF_GATE_OR_SCANNER.includes(code) && inUse.has(file))) return [];
    const hasLimit = OUR_LIMITS[code];
    if (hasLimit && namesAny && !team.assistants.some(hasLimit)) return [{ ...found, severity: 'hint' }];
    const severity = team.severity.get(code) ?? found.severity;
    if (severity === 'off') return [];
    const isOfOtherAssistant = namesAny && found.severity === 'hint' && ABOUT_ONE_ASSISTANT.includes(code);
    return [isOfOtherAssistant ? found : { ...found, severity }];
  });
}

/** Leaves out what is wrong with the user's own rules and skills, which no teammate has. */
export function withoutPersonal(team: TeamFile, problems: Problem[], sources: Source[]): Problem[] {
  if (!team.exists) return problems;
  const [root, files] = [parentOf(team.file) ?? team.file, filesOf(sources)];
  return problems.filter(({ file }) => !file || isInside(root, file) || files.has(file));
}

const filesOf = (sources: Source[]): Set<string> =>
  new Set(flattenSources(sources).flatMap(({ file, realPath = file }) => [file, realPath]));
