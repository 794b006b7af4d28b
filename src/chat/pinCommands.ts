import { fileReference } from '../core/references/format';
import { isPath } from '../core/references/reference';
import {
  entryOfPin,
  isSamePin,
  labelOfPin,
  pinsNamedBy,
  whyNotPinnable,
  withPins,
  type Pin,
} from '../core/request/pins';
import type { ChatHost } from './host';
import type { OpenConversation } from './openConversation';
import type { Requests } from './requests';
import { SharedPins } from './sharedPins';
import { asCode } from './slashSyntax';
import { followingChats, readPins } from './storedChats';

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
    const refusals = await Promise.all(added.map((pin) => whyNotPinnable(pin, host)));
    if (refusals.some(Boolean)) throw new Error(`Nothing was pinned. ${refusals.filter(Boolean).join(' ')}`);
    await change((pins) => withPins(pins, added));
    return `Pinned${readOnly ? ' read-only' : ''}: ${named(added)}`;
  }

  /** Without an argument, drops all. */
  async drop(argument: string): Promise<string> {
    return (await this.remove(argument)).flat().join('\n\n');
  }

  /** For a chip's button. The chip's going says enough, unless the thing is still sent. */
  async unpin(label: string): Promise<string> {
    const [, stillSent] = await this.remove(label);
    return stillSent.join('\n\n');
  }

  /** Returns paragraphs on what is no longer sent, and on what still is. */
  private async remove(argument: string): Promise<[dropped: string[], stillSent: string[]]> {
    const { pins, host, change, named, sharedWith } = await this.current();
    const labelled = pins.filter((pin) => labelOfPin(pin, host) === argument);
    const wanted = !argument ? pins : labelled.length > 0 ? labelled : await pinsNamedBy(argument, host, false, pins);
    // A file named without lines stands for each pinned part of it too.
    const names = (name: Pin, pin: Pin) =>
      isSamePin(name, pin) || (labelled.length === 0 && isPath(name) && !name.range && name.value === pin.value);
    const unknown = wanted.find((name) => !pins.some((pin) => names(name, pin)));
    if (unknown) {
      const refusal = `${labelOfPin(unknown, host)} is not among your pins, so nothing was dropped.`;
      throw new Error([refusal, ...(await sharedWith(pins)).describe(String)].join(' '));
    }
    const isRemoved = (pin: Pin) => wanted.some((name) => names(name, pin));
    const shared = await sharedWith(pins.filter((pin) => !isRemoved(pin)));
    if (wanted.length === 0) {
      const stillSent = shared.describe(asCode);
      return [[stillSent.length > 0 ? 'You have no pins of your own.' : 'Nothing is pinned.'], stillSent];
    }
    await change((now) => now.filter((pin) => !isRemoved(pin)));

    const removed = await Promise.all(pins.filter(isRemoved).map((pin) => shared.covering(pin)));
    const covered = removed.filter(({ entries }) => entries.length > 0);
    const dropped = removed.filter((each) => !covered.includes(each));
    const unlocked = covered.filter(({ pin, isReadOnly }) => pin.readOnly && !isReadOnly);
    const sentence = (start: string, some: { pin: Pin }[]) =>
      some.length > 0 ? [`${start}: ${named(some.map(({ pin }) => pin))}`] : [];
    return [
      sentence('Dropped', dropped),
      [
        ...sentence('Your own pin is removed', covered),
        ...sentence('No longer read-only', unlocked),
        ...shared.describe(asCode, argument ? covered.flatMap(({ entries }) => entries) : undefined),
      ],
    ];
  }

  /** The user's own pin goes once the project sends the same, and as read-only as it was. */
  async share(): Promise<string> {
    const { project, pins, change, named, sharedWith } = await this.current();
    const entryOf = (pin: Pin) => entryOfPin(pin, project.path, project.root);
    const shared = pins.filter(entryOf);
    const personal = pins.filter((pin) => !entryOf(pin));
    const kept = personal.length > 0 ? `Yours alone, as a teammate could not attach them: ${named(personal)}` : '';
    if (shared.length === 0) return kept || 'You have no pins of your own.';
    const entries = shared.flatMap((pin) => entryOf(pin) ?? []);
    const readOnly = shared.flatMap(
      (pin) => (pin.readOnly && isPath(pin) && entryOf({ ...pin, range: undefined })) || [],
    );
    const { name, isSaved, caution } = await project.addContextEntries(entries, readOnly);
    if (isSaved) {
      const ofProject = await sharedWith(personal);
      const replaced = (await Promise.all(shared.map((pin) => ofProject.covering(pin)))).filter(
        ({ pin, entries, isReadOnly }) => entries.length > 0 && (isReadOnly || !pin.readOnly),
      );
      await change((now) => now.filter((own) => !replaced.some(({ pin }) => isSamePin(pin, own))));
    }
    const next = isSaved ? 'Commit it' : 'Save and commit it';
    return [`Added to \`context:\` in ${asCode(name)}: ${named(shared)}. ${next} to share them.`, caution, kept]
      .filter(Boolean)
      .join('\n\n');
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
      /** Pinned files bring their folders' `.hermes.md` into play. */
      sharedWith: (own: Pin[]) => {
        const pinned = own.filter(isPath).map(({ value }) => value);
        const inPlay = [...this.open.conversation.filesInPlay, ...pinned].concat(this.host.activeFile ?? []);
        return SharedPins.load(host, project.contextRequest(inPlay));
      },
      change: async (change: (pins: Pin[]) => Pin[]) => {
        await this.host.pins.change(project.path, (now) => change(now.map(follow)));
        this.onChange();
      },
    };
  }
}
