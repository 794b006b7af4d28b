import type { Language } from './language';

const FUNCTION = '[(arrow_function) (function_expression) (generator_function)]';

const SHARED = `
  (function_declaration name: (_) @name) @function
  (generator_function_declaration name: (_) @name) @function
  (class_declaration name: (_) @name) @class
  (class_body (method_definition name: (_) @name) @method)
  (object (method_definition name: (_) @name) @method)
  (variable_declarator name: (identifier) @name value: ${FUNCTION}) @function
  (variable_declarator name: (identifier) @name value: (class)) @class
  (pair key: (property_identifier) @name value: ${FUNCTION}) @method
  (assignment_expression left: (member_expression property: (_) @name) right: ${FUNCTION}) @function
  (assignment_expression right: (function_expression name: (_) @name)) @function
  (export_statement declaration: (_ (variable_declarator name: (identifier) @name) @constant))

  (call_expression function: [(identifier) @reference (member_expression property: (_) @reference)])
  (new_expression constructor: [(identifier) @reference (member_expression property: (_) @reference)])
  (import_specifier name: (identifier) @reference)
  (import_clause (identifier) @reference)
  (shorthand_property_identifier_pattern) @reference`;

const JSX = `
  (jsx_opening_element name: (identifier) @reference)
  (jsx_self_closing_element name: (identifier) @reference)`;

const TYPED = `${SHARED}
  (abstract_class_declaration name: (_) @name) @class
  (interface_declaration name: (_) @name) @interface
  (type_alias_declaration name: (_) @name) @type
  (enum_declaration name: (_) @name) @enum
  (internal_module name: (_) @name) @module
  (function_signature name: (_) @name) @function
  (method_signature name: (_) @name) @method
  (abstract_method_signature name: (_) @name) @method
  (public_field_definition name: (_) @name value: ${FUNCTION}) @method

  (type_identifier) @reference
  (extends_clause value: (identifier) @reference)`;

export const typescript: Language = {
  grammar: 'typescript',
  family: 'javascript',
  extensions: ['ts', 'mts', 'cts'],
  query: TYPED,
};

export const tsx: Language = { grammar: 'tsx', family: 'javascript', extensions: ['tsx'], query: TYPED + JSX };

export const javascript: Language = {
  grammar: 'javascript',
  family: 'javascript',
  extensions: ['js', 'jsx', 'mjs', 'cjs'],
  query: `${SHARED}${JSX}
    (field_definition property: (_) @name value: ${FUNCTION}) @method
    (class_heritage (identifier) @reference)`,
};
