import type { Notice } from '../../protocol';
import { listOf } from '../base/text';
import type { CountTokens } from '../base/tokens';
import { changesIn } from '../conversation/changes';
import { sectionsAt, type Conversation, type Turn } from '../conversation/conversation';
import { secretsOf } from '../conversation/conversationSecrets';
import { resultOf, type ToolCall } from '../conversation/reply';
import { gated, section, textOf, type GatedSection, type Section } from '../model/sections';
import { labelOfCall, pathsOfCall } from '../tools/tools';
import { Gate } from '../workspace/gate';
import { resolveFrom } from '../workspace/paths';
import { learnSecretsBehind, type SourcedText } from '../workspace/release';
import { redactSecrets } from '../workspace/secrets';

/** The key in a turn's `drawnFrom` for a result that draws on fewer files than its call. */
export const resultKeyOf = ({ id }: ToolCall): string => `result of ${id}`;
const KNOWN_LATER =
  'Earlier text of this chat holds a value that has since proved to be a secret. It is now hidden there, but it may have been sent, so replace it.';

/** What a conversation holds that may not be sent again, as the gate judges it now. */
export class Withholding {
  private constructor(
    private readonly conversation: Conversation,
    /** The names of the files that are no longer allowed, by real path. */
    readonly files: Map<string, string>,
    private readonly redactedTitles: Map<string, string>,
  ) {}

  /** Without a gate no folder is open, and every file is outside the project. */
  static async judge(conversation: Conversation, gate: Gate | undefined, more: string[] = []): Promise<Withholding> {
    const withholding = new Withholding(conversation, new Map(), new Map());
    const paths = new Set([...more, ...conversation.sections.flatMap(({ drawnFrom = [] }) => drawnFrom)]);
    const texts: SourcedText[] = conversation.sections.map(({ part, drawnFrom }) => ({
      text: textOf(part),
      drawnFrom,
    }));
    for (const turn of conversation.turns) {
      const sections = withholding.messageOf(turn);
      const calls = turn.reply.flatMap((part) => (part.type === 'toolCall' ? withholding.filesOfCall(turn, part) : []));
      for (const path of [...sections.flatMap(({ drawnFrom = [] }) => drawnFrom), ...calls]) paths.add(path);
      for (const part of turn.reply) {
        if (part.type === 'toolResult') texts.push({ text: part.text, drawnFrom: turn.drawnFrom?.[part.id] });
        if (part.type === 'call') withholding.redactedTitles.set(part.title, (await redactSecrets(part.title)).text);
      }
    }
    if (gate) await learnSecretsBehind(gate, texts);
    for (const { file, from = file } of changesIn(conversation.shelved.flat())) paths.add(file).add(from);
    for (const path of paths)
      if (!(await gate?.stillAllows(path))) withholding.files.set(path, gate?.display(path) ?? path);
    return withholding;
  }

  /** A turn's message and attachments. The first release stored their files only with the chips. */
  messageOf(turn: Turn): Section[] {
    return sectionsAt(this.conversation, turn.sent?.message ?? []).map((each) => {
      const chip = each.key && !each.drawnFrom ? turn.attachments.find(({ label }) => label === each.label) : undefined;
      const paths = chip?.file ? [chip.file] : chip?.results?.map(({ path }) => this.resolve(path));
      return paths ? { ...each, drawnFrom: paths } : each;
    });
  }

  /** Where none are stored, the call's own paths count, since even an edit that failed quotes its file. */
  filesOfCall(turn: Turn, call: ToolCall): string[] {
    const hasText = !resultOf(turn.reply, call)?.isError || labelOfCall(call).kind === 'edit';
    return turn.drawnFrom?.[call.id] ?? (hasText ? pathsOfCall(call) : []).map((path) => this.resolve(path));
  }

  /** A tool call or its result, or any other part of a reply. */
  withFilesOfCall(turn: Turn, whole: Section): Section {
    const { part } = whole;
    const call = turn.reply.filter((each) => each.type === 'toolCall').find(({ id }) => 'id' in part && id === part.id);
    const ofResult = call && part.type === 'toolResult' ? turn.drawnFrom?.[resultKeyOf(call)] : undefined;
    const drawnFrom = ofResult ?? (call ? this.filesOfCall(turn, call) : []);
    return drawnFrom.length > 0 ? { ...whole, drawnFrom } : whole;
  }

  /** The names of the files that these sections may no longer show. */
  namesIn(sections: Pick<Section, 'drawnFrom'>[]): string[] {
    return [
      ...new Set(sections.flatMap(({ drawnFrom = [] }) => drawnFrom.flatMap((path) => this.files.get(path) ?? []))),
    ];
  }

  /** The section without known secrets, or a marker in its place. It is the same object if all of it may be sent. */
  apply(whole: Section, count: CountTokens): GatedSection {
    const allowed = this.namesIn([whole]).length === 0 ? whole : markerInPlaceOf(whole, count);
    return gated(allowed, secretsOf(this.conversation), count);
  }

  /** An agent's title may be a whole command line. */
  title(title: string): string {
    return this.redactedTitles.get(title) ?? title;
  }

  /** For the sections that `apply` gets. */
  notices(sections: Section[], count: CountTokens): Notice[] {
    const names = listOf(this.namesIn(sections));
    const text = `What was read from ${names} earlier is left out, since it is no longer allowed. Messages and replies that quote it stay; a new chat has none.`;
    const known = secretsOf(this.conversation);
    const holdsSecret = sections.some((each) => gated(each, known, count) !== each);
    return [names && text, holdsSecret && KNOWN_LATER].flatMap((text) => (text ? { severity: 'warning', text } : []));
  }

  private resolve(path: string): string {
    return resolveFrom(this.conversation.folder ?? '/', path);
  }
}

function markerInPlaceOf({ role, label, part }: Section, count: CountTokens): Section {
  if (part.type === 'toolCall') return section(role, label, { ...part, input: '{}' }, count);
  if (part.type === 'toolResult') return section(role, label, { ...part, text: markerFor('This result') }, count);
  return section(role, label, markerFor(label), count);
}

const markerFor = (what: string) => `[${what} is left out: it draws on a file that the user no longer allows.]`;
