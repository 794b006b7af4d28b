import { basename, dirname, relative } from 'pathe';
import { compareText } from '../../base/text';
import { childOf, directoriesBetween, isInside, resolveFrom } from '../../workspace/paths';
import { isEverything, withoutBraces, type Scope } from '../assistants/scopes';
import type { ContextDocument } from '../document';
import { formatOf } from '../formats/formats';
import { stampIn } from '../includes/copyStamp';
import type { Site } from '../includes/includeSites';
import { ruleInventoryOf } from '../team/ruleInventory';
import { ruleLinesOf } from '../team/ruleLines';
import type { ProjectDraft } from './projectDraft';
import { IncludedText } from './includedText';
import { pointerListIn, withoutPointers } from './pointers';

export const SHARED_NAME = 'AGENTS.md';
/** What stands for a folder's shared rules while it has no `AGENTS.md`, the likeliest first. */
const STAND_INS = [
  'agents.md',
  'AGENT.md',
  'CLAUDE.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
  '.windsurfrules',
  '.clinerules',
];

interface Shared {
  file: string;
  path: string;
  /** The folder that it governs. */
  directory: string;
  document: ContextDocument;
}

export interface SharedRule extends Shared {
  kind: 'always' | 'scoped';
  /** Of a scoped rule. They count from the root. */
  globs: string[];
  /** The rule's own file, and then each that it includes. */
  parts: { realPath: string; lines: string[] }[];
  /** The real paths of the shared files in the folders above. */
  above: string[];
  included: Map<Site, string>;
  /** The includes that may not be copied, each with the reason. */
  withheld: string[];
}

export interface SharedSkill extends Shared {
  kind: 'skill';
  name: string;
}

export type SharedItem = SharedRule | SharedSkill;

/** The lines by which we tell that a text has arrived. */
export async function tellingLinesOf(text: string): Promise<string[]> {
  const own = await withoutPointers(text);
  const lines = ruleLinesOf(own).map((line) => line.text);
  return lines.length > 0 ? lines : (own.match(/^#{1,6} .*\S/gm) ?? []);
}

/** What every assistant is to get, among these context files. Outer folders come first. */
export async function sharedItemsAmong(draft: ProjectDraft, files: string[]): Promise<SharedItem[]> {
  const { gate, graph, finder } = draft;
  const inventory = await ruleInventoryOf(
    finder,
    [...new Set([...files, ...(await originalsOf(draft, files))])].map((file) => ({
      ...gate.placeOf(file),
      state: 'loaded',
      reason: '',
      tokens: 0,
      includes: [],
    })),
  );
  async function open(file: string, directory: string): Promise<Shared | undefined> {
    const document = await graph.read(file);
    if (document.state !== 'loaded' || stampIn(document.stored)?.original) return undefined;
    return (await draft.isIgnored(document.realPath)) ? undefined : { ...gate.placeOf(file), directory, document };
  }

  const byFolder = new Map<string, SharedRule>();
  const known = new Set(inventory.rules.map(({ file }) => file));
  for (const directory of [...new Set(inventory.rules.map((rule) => rule.directory))].sort(compareText)) {
    const names = [SHARED_NAME, ...STAND_INS.slice(directory === gate.root ? 0 : 1)];
    const above = directoriesBetween(gate.root, directory).flatMap(
      (folder) => byFolder.get(folder)?.parts.map(({ realPath }) => realPath) ?? [],
    );
    const found: SharedRule[] = [];
    for (const file of names.map((name) => childOf(directory, name)).filter((file) => known.has(file))) {
      const shared = await open(file, directory);
      if (shared) found.push(await ruleOf(draft, shared, [], above));
      if (basename(file) === SHARED_NAME && (!shared || found[0]?.parts.some(hasLines))) break;
    }
    // A file that only imports another is a bridge to it.
    const hasShared = basename(found[0]?.file ?? '') === SHARED_NAME && found[0]?.parts.some(hasLines);
    const source = (!hasShared && found.find(({ parts }) => parts[0]?.lines.length)) || found[0];
    if (source) byFolder.set(directory, source);
  }

  const rules = [...byFolder.values()];
  const always = new Set(rules.flatMap(({ parts }) => parts.map(({ realPath }) => realPath)));
  for (const twins of inventory.scoped) {
    for (const { file, directory } of twins) {
      const shared = await open(file, directory);
      const scope = shared && formatOf(file)?.format.scope?.(shared.document.header);
      if (!shared || scope?.applies !== 'matching' || always.has(shared.document.realPath)) continue;
      rules.push(await ruleOf(draft, shared, globsFromRoot(scope, relative(gate.root, directory)), []));
      break;
    }
  }

  const skills = new Map<string, SharedSkill>();
  for (const [directory, skillFiles] of inventory.skills) {
    for (const file of skillFiles.toReversed()) {
      const [shared, name] = [await open(file, directory), basename(dirname(file))];
      const header = shared?.document.header;
      // One that only the user calls is not meant for a model's list.
      if (shared && header?.text('description') && !header.flag('disable-model-invocation'))
        skills.set(
          childOf(directory, name),
          skills.get(childOf(directory, name)) ?? { ...shared, kind: 'skill', name },
        );
    }
  }
  return [...rules, ...[...skills.values()].sort((a, b) => compareText(a.file, b.file))];
}

/** What these files copy or point to. Excluding an original from the checks must not take it from any assistant. */
async function originalsOf({ gate, graph }: ProjectDraft, files: string[]): Promise<string[]> {
  const paths: string[] = [];
  for (const file of files) {
    const document = await graph.read(file);
    const text = document.state === 'loaded' ? document.stored : '';
    const original = stampIn(text)?.original;
    paths.push(...(original ? [original] : ((await pointerListIn(text))?.paths ?? [])));
  }
  return paths.map((path) => resolveFrom(gate.root, path)).filter((file) => isInside(gate.root, file));
}

const hasLines = ({ lines }: SharedRule['parts'][0]): boolean => lines.length > 0;

/** What a folder above includes too is left out, since it arrives from there. */
async function ruleOf(draft: ProjectDraft, shared: Shared, globs: string[], above: string[]): Promise<SharedRule> {
  const { document } = shared;
  const text = new IncludedText(draft, dirname(document.realPath), new Set(above));
  const included = await text.bySite(document);
  const parts = [];
  for (const { realPath, body } of [document, ...text.documents]) {
    // A line whose secret was redacted cannot be compared.
    const stored = new Set(await tellingLinesOf((await draft.textOf(realPath)) ?? ''));
    const isAbove = above.includes(realPath);
    parts.push({ realPath, lines: isAbove ? [] : (await tellingLinesOf(body)).filter((line) => stored.has(line)) });
  }
  return {
    ...shared,
    kind: globs.length > 0 ? 'scoped' : 'always',
    globs,
    parts,
    above,
    included,
    withheld: text.withheld,
  };
}

/** Tools differ on whether `*.ts` matches in subfolders, so each glob says it outright. */
function globsFromRoot({ globs, syntax }: Scope & { applies: 'matching' }, folder: string): string[] {
  const spelled = globs
    .flatMap((glob) => withoutBraces(glob).reverse())
    .map((written) => {
      const sign = written.startsWith('!') ? '!' : '';
      const plain = written.slice(sign.length);
      const glob = plain.replace(/^\.?\//, '').replace(/\/$/, '/**');
      const isAtAnyDepth =
        !glob.includes('/') && syntax([plain], { ignoresCase: false })(`a/${glob.replace(/[*?]+/g, 'a')}`);
      const inFolder = isEverything(glob) && isAtAnyDepth ? '**' : isAtAnyDepth ? `**/${glob}` : glob;
      return `${sign}${folder && `${folder}/`}${inFolder}`;
    });
  return [...new Set(spelled)];
}
