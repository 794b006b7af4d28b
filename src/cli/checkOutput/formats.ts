import { printAnnotations } from './annotations';
import { markdownOf } from './markdown';
import { sarifOf } from './sarif';
import type { CheckResult } from './summary';

/** The choices of `check --format`. */
export const CHECK_FORMATS = {
  github: printAnnotations,
  markdown: (result: CheckResult): void => console.log(markdownOf(result)),
  sarif: (result: CheckResult): void => console.log(sarifOf(result)),
};
