import type { Listing, Lookup, Position, Walk } from './assistant';

/** A skill as the open standard has it. */
const standardSkill: Listing['entry'] = ({ header }) => {
  const [name, description] = [header.text('name'), header.text('description')];
  return name && description ? { name, description } : undefined;
};

export const ROOT_TO_START: Position[] = ['root', 'between', 'start'];
export const UP_TO_START: Position[] = ['aboveWithoutRepository', ...ROOT_TO_START];
export const ROOT_TO_FILE: Position[] = [...ROOT_TO_START, 'entered'];

export const SUBAGENTS: Lookup = {
  names: ['.claude/agents/*.md'],
  at: ROOT_TO_START,
  lists: { entry: standardSkill, repeatsNames: true },
};

/** The skills in these tools' folders. Of two with one name, the earlier tool's wins. */
export function skills(
  tools: string[],
  at: Position[],
  { below = ['*'], walk, ...lists }: Partial<Listing> & { below?: string[]; walk?: Walk } = {},
): Lookup[] {
  return tools.map((tool) => ({
    names: below.map((folder) => `${tool}/skills/${folder}/SKILL.md`),
    walk,
    at,
    lists: { entry: standardSkill, ...lists },
  }));
}
