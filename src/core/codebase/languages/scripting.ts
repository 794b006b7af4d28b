import type { Language } from './language';

export const python: Language = {
  grammar: 'python',
  family: 'python',
  extensions: ['py', 'pyi', 'pyw'],
  query: `
    (class_definition name: (_) @name) @class
    (function_definition name: (_) @name) @function
    (type_alias_statement . (type [(identifier) @name (generic_type (identifier) @name)])) @type
    (module (expression_statement (assignment left: (identifier) @name right: (lambda)) @function))
    (module (expression_statement (assignment left: (identifier) @name) @constant))

    (call function: [(identifier) @reference (attribute attribute: (_) @reference)])
    (class_definition superclasses: (_ [(identifier) @reference (attribute attribute: (_) @reference)]))
    (import_from_statement name: [(dotted_name (identifier) @reference) (aliased_import name: (_) @reference)])
    (decorator (identifier) @reference)
    (type (identifier) @reference)`,
};

export const ruby: Language = {
  grammar: 'ruby',
  family: 'ruby',
  extensions: ['rb', 'rake', 'gemspec'],
  query: `
    (class name: [(constant) @name (scope_resolution name: (_) @name)]) @class
    (module name: [(constant) @name (scope_resolution name: (_) @name)]) @module
    (method name: (_) @name) @function
    (singleton_method name: (_) @name) @method
    (assignment left: (constant) @name) @constant

    (call method: (identifier) @reference)
    (constant) @reference`,
};

export const php: Language = {
  grammar: 'php',
  family: 'php',
  extensions: ['php'],
  query: `
    (class_declaration name: (_) @name) @class
    (interface_declaration name: (_) @name) @interface
    (trait_declaration name: (_) @name) @trait
    (enum_declaration name: (_) @name) @enum
    (function_definition name: (_) @name) @function
    (method_declaration name: (_) @name) @method
    (const_element . (name) @name) @constant

    (function_call_expression function: (name) @reference)
    (member_call_expression name: (name) @reference)
    (scoped_call_expression (name) @reference)
    (object_creation_expression (name) @reference)
    (qualified_name (name) @reference)
    (named_type (name) @reference)
    (base_clause (name) @reference)
    (class_interface_clause (name) @reference)
    (use_declaration (name) @reference)`,
};

export const bash: Language = {
  grammar: 'bash',
  family: 'bash',
  extensions: ['sh', 'bash'],
  query: `
    (function_definition name: (_) @name) @function
    (program (declaration_command (variable_assignment name: (variable_name) @name) @constant))

    (command_name (word) @reference)`,
};
