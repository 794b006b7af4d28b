import { ExplainedError } from '../../base/problems';
import type { Repository } from './repository';

const UNSHALLOW = 'Run "git fetch --unshallow", or set "fetch-depth: 0" for actions/checkout in GitHub Actions';

/** The last commit that HEAD shares with `ref`. Undefined where `ref` is HEAD or its branch, and has no commit yet. */
export async function mergeBaseOf(repository: Repository, ref: string): Promise<string | undefined> {
  const answer = async (...args: string[]): Promise<string> => (await repository.attempt(args)).output.trim();
  const isShallow = async (): Promise<boolean> => (await answer('rev-parse', '--is-shallow-repository')) === 'true';
  const [head, other] = await Promise.all([repository.commitOf('HEAD'), repository.commitOf(ref)]);
  if (!head && (ref === 'HEAD' || ref === (await answer('symbolic-ref', '--short', 'HEAD')))) return undefined;
  if (!other) throw await unknownRef(repository, ref, await isShallow());
  const base = head && (await answer('merge-base', head, other));
  if (base) return base;
  if (await isShallow())
    throw new ExplainedError(`This clone is shallow, and lacks the commit where HEAD and "${ref}" part`, UNSHALLOW);
  throw new ExplainedError(`HEAD and "${ref}" have no commit in common`, 'Name the branch that this one started from');
}

async function unknownRef(repository: Repository, ref: string, isShallow: boolean): Promise<ExplainedError> {
  const reason = `This ${isShallow ? 'shallow ' : ''}clone has no branch, tag or commit "${ref}"`;
  if (await repository.commitOf(`origin/${ref}`)) return new ExplainedError(reason, `Write "origin/${ref}"`);
  // A clone of one branch fetches no other unless it is told to.
  const fetch = `git remote set-branches origin '*' && git fetch${isShallow ? ' --unshallow' : ''} origin`;
  const remedy = `Pick one from "git branch --all", or get the others with: ${fetch}. In GitHub Actions, set "fetch-depth: 0" for actions/checkout`;
  return new ExplainedError(reason, remedy);
}
