import { remember } from '../../core/base/memoize';
import { CheckoutRules } from '../../core/operations/sessions/checkoutRules';
import { isCheckout } from '../../core/workspace/checkouts';
import type { Gate } from '../../core/workspace/gate';
import { childOf, directoriesBetween, isInside, relativeInside, toCorePath } from '../../core/workspace/paths';

/** Where in the project a session ran. */
export interface SessionCheckout {
  /** The checkout whose files stand for the session's: its own, or the project's root if that is gone. */
  root: string;
  /** From an absolute path in any checkout to the same file under `root`. */
  inCheckout: (path: string) => string;
}

/** The project's root and its repository's other worktrees. */
export class Checkouts {
  private readonly rules = new Map<string, Promise<CheckoutRules>>();
  private readonly places = new Map<string, Promise<SessionCheckout | undefined>>();

  private constructor(
    private readonly gate: Gate,
    readonly roots: string[],
  ) {}

  static async of(gate: Gate): Promise<Checkouts> {
    const { root, workspace } = gate;
    const listing =
      (await isCheckout(workspace, root)) && (await workspace.git?.(root, ['worktree', 'list', '--porcelain']));
    const listed = Array.from((listing ? listing.output : '').matchAll(/^worktree (.+)/gm), ([, path = '']) =>
      toCorePath(path),
    );
    // Even a look at a network path contacts its host.
    return new Checkouts(gate, [...new Set([root, ...listed.filter((path) => !path.startsWith('//'))])]);
  }

  rulesIn(root: string): Promise<CheckoutRules> {
    return remember(this.rules, root, () =>
      CheckoutRules.of(this.gate.with({ root, otherRoots: [], switchedOff: [] })),
    );
  }

  /** The innermost checkout that holds `path`. */
  holderOf(path: string, roots = this.roots): string | undefined {
    const holders = roots.filter((root) => isInside(root, path, this.gate.workspace.ignoresCase));
    return holders.sort((a, b) => b.length - a.length)[0];
  }

  /** Undefined for another project's folder, as is a repository that lies inside this one. */
  placeOf(folder: string, ownWorktree?: RegExp): Promise<SessionCheckout | undefined> {
    return remember(this.places, `${ownWorktree} ${folder}`, async () => {
      const { workspace } = this.gate;
      const holder = this.holderOf(folder);
      if (!holder) return undefined;
      const made = ownWorktree?.exec(folder)?.[0];
      const top = made && made.length > holder.length ? made : holder;
      for (const directory of directoriesBetween(top, folder, workspace.ignoresCase).slice(1))
        if (await isCheckout(workspace, directory)) return undefined;
      const root = (await workspace.stat(top))?.realPath ?? this.gate.root;
      const roots = [...this.roots, top];
      const inCheckout = (path: string): string => {
        const from = this.holderOf(path, roots);
        const relative = from && relativeInside(from, path, workspace.ignoresCase);
        return relative === undefined ? path : relative ? childOf(root, relative) : root;
      };
      return { root, inCheckout };
    });
  }
}
