import { listOf } from '../core/base/text';
import { referencesOfEntries } from '../core/context/entryReferences';
import { loadProjectContext } from '../core/context/loader';
import { fileReference } from '../core/references/format';
import { isPath } from '../core/references/reference';
import { entryOfPin, isSamePin, labelOfPin, pinsNamedBy, refusalOf, withPins, type Pin } from '../core/request/pins';
import type { ChatHost } from './host';
import type { OpenConversation } from './openConversation';
import type { Requests } from './requests';
import { asCode } from './slashSyntax';
import { followingChats, readPins } from './storedChats';

const MOST_NAMED = 12;

/** Changes the pins of the open conversation's project. Each change returns Markdown that tells what it did. */
export class PinCommands {
  constructor(
    private readonly host: ChatHost,
    private readonly open: OpenConversation,
    private readonly requests: Requests,
    private readonly onChange: () => void,
  ) {}

  async labels(): Promise<string[]> {
    if (!this.host.project()) return [];
    const { pins, host } = await this.current();
    return pins.map((pin) => labelOfPin(pin, host));
  }

  /** Pins all that `argument` names or nothing. Without one, pins the active file. */
  async add(argument: string, readOnly: boolean): Promise<string> {
    const { host, change, named } = await this.current();
    const { activeFile } = this.host;
    const wanted = await pinsNamedBy(argument || (activeFile ? fileReference(host, activeFile) : ''), host, readOnly);
    const added = wanted.map(await followingChats(this.host.conversations, wanted));
    if (added.length === 0) throw new Error('Name what to pin, such as a path or @diff, or open a file first.');
    const refusals = await Promise.all(added.map((pin) => refusalOf(pin, host)));
    if (refusals.some(Boolean)) throw new Error(`Nothing was pinned. ${refusals.filter(Boolean).join(' ')}`);
    await change((pins) => withPins(pins, added));
    return `Pinned${readOnly ? ' read-only' : ''}: ${named(added)}`;
  }

  /** Without an argument, drops all. */
  async drop(argument: string): Promise<string> {
    const { pins, host, change, named } = await this.current();
    const labelled = pins.filter((pin) => labelOfPin(pin, host) === argument);
    const wanted = !argument ? pins : labelled.length > 0 ? labelled : await pinsNamedBy(argument, host, false, pins);
    // A file named without lines stands for each pinned part of it too.
    const names = (name: Pin, pin: Pin) =>
      isSamePin(name, pin) || (labelled.length === 0 && isPath(name) && !name.range && name.value === pin.value);
    const unknown = wanted.find((name) => !pins.some((pin) => names(name, pin)));
    if (unknown) {
      const refusal = `${labelOfPin(unknown, host)} is not among your pins, so nothing was dropped.`;
      throw new Error([refusal, ...(await this.sharedPins(pins, String))].join(' '));
    }
    if (wanted.length === 0) {
      const shared = await this.sharedPins(pins);
      return shared.length > 0 ? ['You have no pins of your own.', ...shared].join(' ') : 'Nothing is pinned.';
    }
    const isDropped = (pin: Pin) => wanted.some((name) => names(name, pin));
    await change((now) => now.filter((pin) => !isDropped(pin)));
    const shared = argument ? [] : await this.sharedPins([]);
    return [`Dropped: ${named(pins.filter(isDropped))}`, ...shared].join('\n\n');
  }

  /** A shared pin is the project's from then on. A read-only one also stays, since `context:` cannot say that. */
  async share(): Promise<string> {
    const { project, pins, change, named } = await this.current();
    const entryOf = (pin: Pin) => entryOfPin(pin, project.path, project.root);
    const shared = pins.filter(entryOf);
    const personal = pins.filter((pin) => !entryOf(pin));
    const kept = personal.length > 0 ? `Yours alone, as a teammate could not attach them: ${named(personal)}` : '';
    if (shared.length === 0) return kept || 'You have no pins of your own.';
    const entries = shared.flatMap((pin) => entryOf(pin) ?? []);
    const { name, isSaved, caution } = await project.addContextEntries(entries);
    if (isSaved) await change((now) => now.filter((pin) => pin.readOnly || !shared.some((one) => isSamePin(one, pin))));
    const next = isSaved ? 'Commit it' : 'Save and commit it';
    return [`Added to \`context:\` in ${asCode(name)}: ${named(shared)}. ${next} to share them.`, caution, kept]
      .filter(Boolean)
      .join('\n\n');
  }

  /** A sentence for each file whose `context:` attaches something, which no command of the user's removes. */
  private async sharedPins(pins: Pin[], quote: (text: string) => string = asCode): Promise<string[]> {
    const { project, host } = await this.current();
    const pinned = pins.filter(isPath).map(({ value }) => value);
    const inPlay = [...this.open.conversation.filesInPlay, ...pinned].concat(this.host.activeFile ?? []);
    const { config } = await loadProjectContext(host.gate, project.contextRequest(inPlay));
    const references = referencesOfEntries(config.context, host);
    return [...new Set(references.map(({ origin }) => origin?.path))].map((file = '') => {
      const names = references.filter(({ origin }) => origin?.path === file).map(({ text }) => quote(text));
      return `Shared with the team, and still sent: ${listOf(names, MOST_NAMED)}. To stop that, edit ${quote('context:')} in ${quote(file)}.`;
    });
  }

  private async current() {
    const project = this.host.project(this.open.conversation.folder);
    if (!project) throw new Error('Pins belong to a project. Open a folder first.');
    const host = this.requests.referenceHost(project);
    const { pins } = await readPins(this.host, project.path);
    const follow = await followingChats(this.host.conversations, pins);
    return {
      project,
      host,
      pins,
      named: (pins: Pin[]) => pins.map((pin) => asCode(labelOfPin(pin, host))).join(', '),
      change: async (change: (pins: Pin[]) => Pin[]) => {
        await this.host.pins.change(project.path, (now) => change(now.map(follow)));
        this.onChange();
      },
    };
  }
}
