import type { Codebases } from '../codebase/codebases';
import type { Diffs } from '../edits/diffs';
import type { Models } from '../models/models';
import type { Terminals } from '../references/terminals';
import type { Theories } from '../theory/theories';
import type { Projects } from '../workspace/projects';

/** These exist from activation on. */
export interface SharedServices {
  projects: Projects;
  codebases: Codebases;
  terminals: Terminals;
  diffs: Diffs;
}

export interface Services extends SharedServices {
  models: Models;
  theories: Theories;
}
