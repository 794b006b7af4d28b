import type { Problem } from '../base/problems';
import { isSent } from '../base/state';
import { listOf, SEPARATOR } from '../base/text';
import { loadedBy } from '../context/assistants/ownFiles';
import { assistantWithId } from '../context/assistants/table';
import { loadProjectContext } from '../context/loader';
import { flattenSources, type ContextRequest } from '../context/projectContext';
import { nameOfSkill } from '../context/skills/skill';
import { withoutKnownFiles } from '../request/withoutKnownFiles';
import type { Gate } from '../workspace/gate';

/** Another assistant, which has loaded some rules by itself. */
export interface RulesReader {
  /** Its id in the table of assistants, if it is there. */
  assistant?: string;
  /** Our chat has sent it the rules that apply with no file in play. */
  isInOurChat?: boolean;
  /** It has not seen what was changed after this time. */
  startedAt: number;
}

export interface ServedRules {
  /** Empty when the reader lacks nothing. */
  text: string;
  /** The real paths of the files whose text it holds. */
  files: string[];
  /** The names of those that the reader has already. */
  leftOut: string[];
  problems: Problem[];
}

/** The project's rules, without what `reader` surely has. */
export async function rulesFor(gate: Gate, request: ContextRequest, reader?: RulesReader): Promise<ServedRules> {
  const { known, knownSkills } = await knownTo(gate, request, reader);
  const { sections, sources, config, problems } = await loadProjectContext(gate, { ...request, knownSkills });
  const [introduction, ...rules] = sections;
  const texts = rules.map((section) => withoutKnownFiles(section, known)).filter(Boolean);

  // These may take seconds, so they are fetched only if the model wants them.
  const entries = config.context.map((entry) => ('file' in entry ? gate.display(entry.file) : entry.reference));
  if (entries.length > 0) texts.push(`The project also wants you to have seen: ${listOf(entries, 30)}.`);

  const sent = flattenSources(sources).filter(({ state }) => isSent(state));
  const isKnown = ({ realPath = '' }) => known.has(realPath);
  // These would say that the reader lacks text which it has read for itself.
  const isMoot = ({ code, file = '' }: Problem) =>
    code === 'skill.invalid'
      ? knownSkills.includes(nameOfSkill(file))
      : known.has(file) && (code === 'file.truncated' || code === 'secret.redacted');
  return {
    text: texts.length > 0 ? [...(introduction ? [introduction.text] : []), ...texts].join(SEPARATOR) : '',
    files: sent.filter((source) => !isKnown(source)).flatMap(({ realPath }) => realPath ?? []),
    leftOut: sent.filter(isKnown).map(({ path }) => path),
    problems: problems.filter((found) => !isMoot(found)),
  };
}

async function knownTo(gate: Gate, request: ContextRequest, reader: RulesReader = { startedAt: 0 }) {
  const { startedAt, isInOurChat } = reader;
  const assistant = assistantWithId(reader.assistant);
  const own = assistant && (await loadedBy(gate, assistant, { folder: request.folder, startedAt }));
  const known = new Set(own?.files.flatMap(({ fingerprint, realPath }) => (fingerprint ? realPath : [])));
  const ofChat = isInOurChat ? (await loadProjectContext(gate, { ...request, filesInPlay: [] })).sources : [];
  for (const { state, realPath } of flattenSources(ofChat)) {
    const info = state === 'loaded' && realPath ? await gate.workspace.stat(realPath) : undefined;
    if (info && info.modified <= startedAt) known.add(info.realPath);
  }
  return { known, knownSkills: own?.skills ?? [] };
}
