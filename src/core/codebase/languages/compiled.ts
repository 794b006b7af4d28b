import type { Language } from './language';

export const go: Language = {
  grammar: 'go',
  family: 'go',
  extensions: ['go'],
  query: `
    (function_declaration name: (_) @name) @function
    (method_declaration
      receiver: (_ (parameter_declaration type: [
        (type_identifier) @owner
        (generic_type type: (_) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
      name: (_) @name) @method
    (method_elem name: (_) @name) @method
    (type_spec name: (_) @name type: (struct_type)) @struct
    (type_spec name: (_) @name type: (interface_type)) @interface
    (type_spec name: (_) @name) @type
    (type_alias name: (_) @name) @type
    (const_spec name: (identifier) @name) @constant
    (var_spec name: (identifier) @name) @constant

    (call_expression function: [(identifier) @reference (selector_expression field: (_) @reference)])
    (type_identifier) @reference`,
};

export const rust: Language = {
  grammar: 'rust',
  family: 'rust',
  extensions: ['rs'],
  query: `
    (function_item name: (_) @name) @function
    (function_signature_item name: (_) @name) @function
    (struct_item name: (_) @name) @struct
    (union_item name: (_) @name) @struct
    (enum_item name: (_) @name) @enum
    (trait_item name: (_) @name) @trait
    (type_item name: (_) @name) @type
    (impl_item type: [(type_identifier) @name (generic_type type: (_) @name) (scoped_type_identifier name: (_) @name)]) @impl
    (mod_item name: (_) @name body: (_)) @module
    (macro_definition name: (_) @name) @macro
    (const_item name: (_) @name) @constant
    (static_item name: (_) @name) @constant

    (call_expression function: [(identifier) @reference (field_expression field: (_) @reference)])
    (scoped_identifier (identifier) @reference)
    (use_list (identifier) @reference)
    (macro_invocation macro: (identifier) @reference)
    (type_identifier) @reference`,
};

export const java: Language = {
  grammar: 'java',
  family: 'java',
  extensions: ['java'],
  query: `
    (class_declaration name: (_) @name) @class
    (record_declaration name: (_) @name) @class
    (interface_declaration name: (_) @name) @interface
    (annotation_type_declaration name: (_) @name) @interface
    (enum_declaration name: (_) @name) @enum
    (method_declaration name: (_) @name) @method
    (constructor_declaration name: (_) @name) @method
    (field_declaration (modifiers "public" "static") declarator: (_ name: (_) @name)) @constant

    (method_invocation (identifier) @reference)
    (import_declaration (scoped_identifier name: (_) @reference))
    (type_identifier) @reference`,
};

export const csharp: Language = {
  grammar: 'c-sharp',
  family: 'c-sharp',
  extensions: ['cs'],
  query: `
    (class_declaration name: (_) @name) @class
    (record_declaration name: (_) @name) @class
    (struct_declaration name: (_) @name) @struct
    (interface_declaration name: (_) @name) @interface
    (enum_declaration name: (_) @name) @enum
    (delegate_declaration name: (_) @name) @type
    (method_declaration name: (_) @name) @method
    (constructor_declaration name: (_) @name) @method
    (property_declaration name: (_) @name) @property
    (field_declaration (modifier "const") (variable_declaration (variable_declarator name: (_) @name))) @constant

    (invocation_expression function: [(identifier) @reference (member_access_expression (identifier) @reference)])
    (object_creation_expression type: (identifier) @reference)
    (variable_declaration type: (identifier) @reference)
    (parameter type: (identifier) @reference)
    (base_list (identifier) @reference)
    (generic_name (identifier) @reference)
    (type_argument_list (identifier) @reference)`,
};

export const swift: Language = {
  grammar: 'swift',
  family: 'swift',
  extensions: ['swift'],
  query: `
    (class_declaration "struct" name: (type_identifier) @name) @struct
    (class_declaration "enum" name: (type_identifier) @name) @enum
    (class_declaration name: (type_identifier) @name) @class
    (class_declaration name: (user_type (type_identifier) @name)) @impl
    (protocol_declaration name: (type_identifier) @name) @interface
    (typealias_declaration name: (type_identifier) @name) @type
    (function_declaration name: (simple_identifier) @name) @function
    (protocol_function_declaration name: (simple_identifier) @name) @method
    (init_declaration "init" @name) @method
    (source_file (property_declaration (pattern (simple_identifier) @name)) @constant)

    (call_expression (simple_identifier) @reference)
    (navigation_suffix (simple_identifier) @reference)
    (type_identifier) @reference`,
};
