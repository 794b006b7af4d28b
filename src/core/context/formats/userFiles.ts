import type { Gate } from '../../workspace/gate';
import { childOf, isInside, parentOf } from '../../workspace/paths';
import { homeFile } from '../assistants/homePath';
import type { ContextChoices } from '../projectContext';
import { follow, type Candidate } from './discovery';
import { OWNED_FORMATS, SOUL } from './formats';

const soulOf = ({ workspace }: Gate) => childOf(workspace.hermesHome, 'SOUL.md');

const placesOf = ({ workspace, root }: Gate) =>
  OWNED_FORMATS.flatMap(({ owner, format }) =>
    [...new Set(format.user?.flatMap((path) => homeFile(workspace, owner, path, root) ?? []))].map((place) => ({
      format,
      place,
    })),
  );

/** Allows the files that need no approval: the user's SOUL.md, our skills, and the user's own that are switched on. */
export async function withUserFiles(gate: Gate, { switches = {}, ownSkills = [] }: ContextChoices): Promise<Gate> {
  const switchedOn = placesOf(gate).flatMap(({ format, place }) =>
    Object.keys(switches)
      .filter((file) => switches[file] && isInside(place, file))
      // A skill refers to the files beside it.
      .map((file) => (format.kind === 'skill' ? (parentOf(file) ?? file) : file)),
  );
  return allowing(gate, [soulOf(gate), ...ownSkills, ...switchedOn]);
}

/** The files that the user keeps at home, for every project. None is opened. */
export async function userCandidates(gate: Gate): Promise<Candidate[]> {
  if (gate.policy.restricted) return [];
  const found = await Promise.all(
    [{ format: SOUL, place: soulOf(gate) }, ...placesOf(gate)].map(async ({ format, place }) => {
      if (isInside(gate.root, place) || !(await gate.workspace.stat(place))) return [];
      // Skills are often links to one shared folder.
      const entries = format.files ? await gate.workspace.readDirectory(place) : [];
      const listing = await allowing(gate, [place, ...entries.map(({ name }) => childOf(place, name))]);
      return (await follow(listing, place, [], format)).map((each) => ({ ...each, format, directory: gate.root }));
    }),
  );
  return found.flat();
}

async function allowing(gate: Gate, paths: string[]): Promise<Gate> {
  if (gate.policy.restricted) return gate;
  const found = await Promise.all(paths.map((path) => gate.workspace.stat(path)));
  const approved = found.flatMap((info) => info?.realPath ?? []);
  return approved.length > 0 ? gate.with({ approved: [...(gate.policy.approved ?? []), ...approved] }) : gate;
}
