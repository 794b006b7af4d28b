import pMap from 'p-map';
import { remember } from '../base/memoize';
import { messageOf, problem, type Problem } from '../base/problems';
import { isSent } from '../base/state';
import { IMAGE_TOKENS, loadTokenCounter } from '../base/tokens';
import type { Gate } from '../workspace/gate';
import { KnownSecrets } from '../workspace/knownSecrets';
import { resolveFrom } from '../workspace/paths';
import { learnSecretsBehind } from '../workspace/release';
import { hideKnownSecrets, redactSecrets, secretSummary, withFewerSecrets } from '../workspace/secrets';
import { failed, invalid, unavailable } from './failures';
import { parseReferences, withoutReferences } from './grammar';
import { bringsFiles, kindNamed, resolverOf } from './kinds';
import { isProjectPath, locate } from './locate';
import { filesBehind, isPath, type Attachment, type Reference, type ReferenceHost, type Resolved } from './reference';
import { renderAttachment } from './render';
import { rootsOf, shownPath } from './roots';
import { withoutCjkEnding } from './values';

/** The references of a message that the user typed. A bare `@web` is a search unless the project has that path. */
export async function typedReferences(message: string, host: ReferenceHost): Promise<Reference[]> {
  return pMap(parseReferences(message), async (written) => {
    const name = withoutCjkEnding(written.value);
    const isBare = written.kind === 'path' && !written.range && written.text === `@${written.value}`;
    if (!isBare || !kindNamed(name)?.standsAlone) return written;
    const exists = (await isProjectPath(written.value, host)) || (await isProjectPath(name, host));
    return exists ? written : { ...written, kind: name, value: '', text: `@${name}` };
  });
}

/** The message without its references. A handle or a decorator such as `@cache` stays. */
export async function questionOf(message: string, host: ReferenceHost): Promise<string> {
  const references: Reference[] = [];
  for (const written of await typedReferences(message, host)) {
    const located = isPath(written) ? await locate(written, host) : undefined;
    if (written.kind !== 'path' || located?.inProject) references.push(located?.reference ?? written);
  }
  return withoutReferences(message, references);
}

const MOST_AT_ONCE = 16;

/** Resolves the references of one request: each only once, however often it is asked for. */
export class ReferenceResolver {
  private readonly known = new Map<string, Promise<Attachment | undefined>>();

  /** `question` is the message without its references. */
  constructor(private readonly question = '') {}

  /** One uncut attachment for each thing that the references name, in their order. Rejects only when it is cancelled. */
  async resolve(references: Reference[], host: ReferenceHost): Promise<Attachment[]> {
    const sideBySide = async (some: Reference[], inPlay?: Partial<ReferenceHost>) =>
      (await pMap(some, (each) => this.once(each, { ...host, ...inPlay }), { concurrency: MOST_AT_ONCE })).filter(
        (attachment) => attachment !== undefined,
      );
    // These go first, so that the map knows the files and folders that they bring into play.
    const first = await sideBySide(references.filter((each) => bringsFiles(each) || each.kind === 'folder'));
    const attachments = await sideBySide(references, {
      filesInPlay: [...(host.filesInPlay ?? []), ...first.flatMap(({ files }) => files)],
      foldersInPlay: first.flatMap(({ folder }) => folder ?? []),
    });
    return firstOfEach(attachments, ({ key, state, reference }) => (isSent(state) ? key : `${state} ${reference}`));
  }

  /** An attachment that no reference names. It is made once too. */
  async supply(label: string, make: () => Promise<Resolved>, host: ReferenceHost): Promise<Attachment[]> {
    const reference = { kind: 'report', value: label, text: label, offset: 0 };
    const attachment = await remember(this.known, label, async () => attachmentOf(reference, host, await make()));
    return attachment ? [attachment] : [];
  }

  /** The real paths behind all that it has resolved. */
  async drawnFrom(): Promise<string[]> {
    return (await Promise.all(this.known.values())).flatMap((each) => (each ? filesBehind(each) : []));
  }

  /** Whatever draws on one of these files is resolved anew when it is next asked for. */
  async forget(isOutdated: (realPath: string) => boolean): Promise<void> {
    for (const [name, resolving] of this.known) {
      const attachment = await resolving;
      if (attachment && filesBehind(attachment).some(isOutdated)) this.known.delete(name);
    }
  }

  private async once(reference: Reference, host: ReferenceHost): Promise<Attachment | undefined> {
    const { kind, value, range, origin } = reference;
    const name = JSON.stringify([kind, value, range, origin?.file]);
    const attach = async () => attachmentOf(reference, host, await resolve(reference, host, this.question));
    const attachment = await remember(this.known, name, attach);
    // It was resolved before the model was known.
    return attachment?.image && !host.takesImages ? remember(this.known, `${name} as text`, attach) : attachment;
  }
}

async function attachmentOf(reference: Reference, host: ReferenceHost, resolved: Resolved | undefined) {
  host.signal?.throwIfAborted();
  if (!resolved) return undefined;
  const { kind, value, text } = reference;
  const attachment = {
    reference: text,
    kind,
    key: `${kind}:${value}`,
    content: '',
    files: [],
    problems: [],
    ...resolved,
  };
  const count = await loadTokenCounter();
  return {
    ...attachment,
    problems: withFewerSecrets(attachment.problems).map((found) =>
      reference.origin ? found : withShownPath(found, host),
    ),
    tokens: isSent(attachment.state) ? count(renderAttachment(attachment)) + (attachment.image ? IMAGE_TOKENS : 0) : 0,
  };
}

/** The gate places a problem relative to the primary root, where the attachment names the file's folder. */
function withShownPath(found: Problem, host: ReferenceHost): Problem {
  if (found.path === undefined || rootsOf(host).length === 1) return found;
  const file = found.file ?? resolveFrom(host.gate.root, found.path);
  return host.gate.rootOf(file) ? { ...found, path: shownPath(host, file) } : found;
}

/** Call it once all is resolved, since one attachment may name the secret that another merely holds. */
export async function withoutKnownSecrets<T extends Attachment>(gate: Gate, attachments: T[]): Promise<T[]> {
  const texts = attachments.map((each) => ({ text: each.content, drawnFrom: filesBehind(each) }));
  await learnSecretsBehind(gate, texts);
  const count = await loadTokenCounter();
  return attachments.map((whole) => {
    const hidden = hideKnownSecrets(whole.content, gate.credentials?.known);
    if (hidden.count === 0) return whole;
    const safe = { ...whole, content: hidden.text };
    const problems = [...whole.problems, ...secretSummary(whole.reference, hidden.count)];
    return { ...safe, problems, tokens: count(renderAttachment(safe)) };
  });
}

/** What the user types is sent as typed, so a secret in it only gets a warning. */
export async function typedSecretProblems(message: string, known?: KnownSecrets): Promise<Problem[]> {
  // A copy, since the model has seen what was typed, and may be asked to write it to a file.
  const { secrets } = await redactSecrets(message, undefined, new KnownSecrets(known?.all));
  return secrets.map(({ kind, line }) =>
    problem(
      'secret.redacted',
      `Line ${line} of your message holds a likely ${kind}, which is sent as typed. Remove it if it is real.`,
    ),
  );
}

async function resolve(reference: Reference, host: ReferenceHost, question: string): Promise<Resolved | undefined> {
  const kind = kindNamed(reference.kind);
  if (kind?.userOnly && reference.origin)
    return invalid(reference, "is not allowed in a project's file. Mention it in a message");
  if (kind && reference.value === '' && (!kind.standsAlone || reference.text.includes(':'))) {
    return invalid(
      reference,
      `names nothing. Write @${reference.kind}:${kind.value}, with no space and with any quotes closed`,
    );
  }
  const resolver = resolverOf(reference.kind);
  if (!resolver) return unavailable(reference);
  try {
    return await resolver(reference, host, question);
  } catch (error) {
    return failed(reference, `failed: ${messageOf(error)}`);
  }
}

function firstOfEach<T>(items: T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}
