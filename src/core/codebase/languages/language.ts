export interface Language {
  /** Names `tree-sitter-<grammar>.wasm`. The build copies every grammar that is named in this folder. */
  grammar: string;
  /** Languages of one family can refer to each other's definitions. */
  family: string;
  extensions: string[];
  /**
   * A tree-sitter query. `@reference` captures a name that is used. A definition is captured under its kind,
   * such as `@class`, with its `@name` and, when it is written outside its type, its `@owner`.
   * Where two patterns capture one name, the earlier pattern wins.
   */
  query: string;
}
