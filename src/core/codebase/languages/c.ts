import type { Language } from './language';

/** A function's declarator, bare or inside the pointers of its return type. */
function declaring(name: string, ...wrappers: string[]): string {
  const bare = `(function_declarator declarator: ${name})`;
  const wrapped = ['pointer_declarator', ...wrappers].map((wrapper) => `(${wrapper} ${bare})`);
  return `declarator: [${bare} ${wrapped.join(' ')} (pointer_declarator (pointer_declarator ${bare}))]`;
}

const SHARED = `
  (struct_specifier name: (type_identifier) @name body: (_)) @struct
  (union_specifier name: (type_identifier) @name body: (_)) @struct
  (enum_specifier name: (type_identifier) @name body: (_)) @enum
  (type_definition declarator: (type_identifier) @name) @type
  (preproc_function_def name: (_) @name) @macro
  (preproc_def name: (_) @name value: (_)) @constant

  (call_expression function: [(identifier) @reference (field_expression field: (field_identifier) @reference)])
  (type_identifier) @reference`;

export const c: Language = {
  grammar: 'c',
  family: 'c',
  extensions: ['c'],
  query: `${SHARED}
    (function_definition ${declaring('(identifier) @name')}) @function`,
};

const PLAIN = '[(identifier) (field_identifier) (destructor_name) (operator_name)] @name';
const OWNED = `(qualified_identifier scope: [(namespace_identifier) @owner (template_type name: (_) @owner)] name: (_) @name)`;

export const cpp: Language = {
  grammar: 'cpp',
  family: 'c',
  // A header may be either language, and this grammar reads both.
  extensions: ['cpp', 'cc', 'cxx', 'h', 'hpp', 'hh', 'hxx'],
  query: `${SHARED}
    (class_specifier name: (type_identifier) @name body: (_)) @class
    (namespace_definition name: (_) @name) @module
    (alias_declaration name: (_) @name) @type
    (function_definition ${declaring(PLAIN, 'reference_declarator')}) @function
    (function_definition ${declaring(OWNED, 'reference_declarator')}) @method
    (field_declaration ${declaring('(field_identifier) @name', 'reference_declarator')}) @method
    (declaration ${declaring('(identifier) @name')}) @prototype

    (call_expression function: (qualified_identifier name: (identifier) @reference))
    (namespace_identifier) @reference`,
};
