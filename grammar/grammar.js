/**
 * @file A dialect-agnostic grammar for MLIR text.
 *
 * Each op's definition decides its custom syntax, so this grammar knows none. An operation is its results, its name
 * and a run of balanced elements; the external scanner decides where that run ends and which braces are regions.
 *
 * Half-typed text parses too, without error recovery: it shows as `unclosed`, `unnamed` and `stray` nodes.
 */

/// <reference types="tree-sitter-cli/dsl" />
// @ts-check

/** @param {string} sigil @param {string} [suffix] */
const sigilName = (sigil, suffix = "") => new RegExp(`${sigil}([0-9]+|[A-Za-z_$.-][A-Za-z0-9_$.-]*)?${suffix}`);

const STRING = /"([^"\\\n]|\\[^\n])*["\\]?/;

/** @param {GrammarSymbols<string>} $ @param {RuleOrLiteral} open @param {RuleOrLiteral} element @param {string} close */
const enclosed = ($, open, element, close) => seq(open, repeat(element), choice(close, $.unclosed));

export default grammar({
  name: "mlir",

  word: ($) => $.keyword,

  extras: ($) => [/\s/, $.comment],

  // In the order of `enum Token` in src/scanner.c.
  externals: ($) => [
    $._body_start,
    $._statement_end,
    $._region_start,
    $.unclosed,
    $.unnamed,
    $._payload_chunk,
    $._blob_chunk,
    $._blob_end,
    // The scanner produces none of the rest. It asks whether they are expected.
    $._after_connective,
    ")",
    "]",
    "}",
    $._error_recovery,
  ],

  supertypes: ($) => [$._type, $._attribute],

  rules: {
    source_file: ($) => seq($._body_start, repeat(choice($._statement, alias("}", $.stray))), repeat($._outer_block)),

    // A window cut from the middle of a region has blocks and closing braces at its top level.
    _outer_block: ($) => prec.right(seq($.block, repeat(seq(alias("}", $.stray), repeat($._statement))))),

    _statement: ($) => choice($.operation, $.alias_definition, $.file_metadata),

    alias_definition: ($) =>
      seq(field("name", choice($.attribute_id, $.type_id)), "=", repeat($._outer_element), $._statement_end),

    file_metadata: ($) => enclosed($, "{-#", choice($._element, ">"), "#-}"),

    // Operations

    operation: ($) =>
      seq(choice(seq(field("results", $.results), "=", optional($._operation)), $._operation), $._statement_end),

    _operation: ($) =>
      choice(
        seq(field("name", choice(alias($.keyword, $.op_name), $.generic_op_name)), repeat($._outer_element)),
        seq($.unnamed, repeat1($._outer_element)),
      ),

    generic_op_name: () => STRING,

    results: ($) => seq($.result, repeat(seq(",", $.result))),

    result: ($) => seq(field("name", $.value_id), optional(seq(":", field("count", $.number)))),

    region: ($) =>
      seq(alias($._region_start, "{"), $._body_start, repeat($._statement), repeat($.block), choice("}", $.unclosed)),

    block: ($) => prec.right(seq(field("label", $.block_label), $._body_start, repeat($._statement))),

    block_label: ($) =>
      seq(
        field("name", $.block_id),
        optional(field("arguments", $.parentheses)),
        optional(choice(":", $._after_connective)),
      ),

    // Elements

    _outer_element: ($) =>
      choice(
        $._atom,
        $.region,
        seq(choice(",", ":", "=", "->"), optional($._after_connective)),
        ">",
        alias(choice(")", "]"), $.stray),
      ),

    _element: ($) => choice($._atom, ",", ":", "=", "->"),

    _atom: ($) =>
      choice(
        $.value_id,
        $.block_id,
        $.keyword,
        $._type,
        $._attribute,
        $.attributes_clause,
        $.dimensions,
        $.parentheses,
        $.brackets,
        $.angles,
        $.operator,
      ),

    parentheses: ($) => enclosed($, "(", choice($._element, $.region, ">"), ")"),

    brackets: ($) => enclosed($, "[", choice($._element, $.region, ">"), "]"),

    angles: ($) => enclosed($, "<", $._element, ">"),

    // After this keyword a brace opens no region.
    attributes_clause: ($) => prec.right(seq("attributes", optional($.dictionary))),

    // Types

    _type: ($) => choice($.builtin_type, $.dialect_type),

    builtin_type: ($) =>
      prec.right(
        choice(
          $._scalar_type,
          seq(choice("tensor", "memref", "vector", "complex", "tuple"), optional(field("parameters", $.angles))),
        ),
      ),

    _scalar_type: () => token(choice(/[su]?i[0-9]+/, /[bt]?f[0-9]+(E[0-9]M[0-9][A-Z0-9]*)?/, "index", "none")),

    dialect_type: ($) => prec.right(seq(field("name", $.type_id), optional(field("parameters", $.angles)))),

    dimensions: () => /(([0-9]+|\?|\*|\[[0-9]+\])x)+/,

    // Attributes

    _attribute: ($) =>
      choice(
        $.number,
        $.boolean,
        $.string,
        $.blob,
        $.symbol_id,
        $.dictionary,
        $.dense_literal,
        $.builtin_attribute,
        $.dialect_attribute,
        $.location,
      ),

    // Also any other pair of braces that is no region, such as the sizes in `tensor<?xf32>{%n}`.
    dictionary: ($) => enclosed($, "{", choice($.named_attribute, $._element, ">"), "}"),

    named_attribute: ($) =>
      prec.right(
        1,
        seq(
          field("name", choice(alias(choice($.keyword, $._scalar_type), $.attribute_name), $.string)),
          "=",
          optional($._attribute_value),
        ),
      ),

    _attribute_value: ($) =>
      prec.right(2, seq(field("value", choice($._atom, ":", "->")), optional($._attribute_value))),

    dialect_attribute: ($) => prec.right(seq(field("name", $.attribute_id), optional(field("parameters", $.angles)))),

    builtin_attribute: ($) =>
      prec.right(
        seq(
          field("name", choice("affine_map", "affine_set", "array", "dense_resource", "sparse", "strided", "unit")),
          optional(field("parameters", $.angles)),
        ),
      ),

    location: ($) => prec.right(seq("loc", optional($.parentheses))),

    // A constant may hold millions of numbers, so it is read in chunks of bounded size and has no inner nodes.
    dense_literal: ($) => seq("dense<", optional($.payload), choice(">", $.unclosed)),

    payload: ($) => repeat1(choice($._payload_chunk, $.string, $.blob)),

    blob: ($) => seq($._blob_start, repeat($._blob_chunk), optional($._blob_end)),

    _blob_start: () => token(prec(1, /"0x[0-9A-Fa-f]{16}/)),

    // Tokens. A sigil alone counts as a name, because that is how every name starts being typed.

    value_id: () => sigilName("%", "(#[0-9]+)?"),

    block_id: () => sigilName("\\^"),

    attribute_id: () => sigilName("#"),

    type_id: () => sigilName("!"),

    symbol_id: () => token(seq("@", optional(choice(/[A-Za-z0-9_$.]+/, STRING)))),

    keyword: () => /[A-Za-z_][A-Za-z0-9_$.]*/,

    boolean: () => choice("true", "false"),

    number: () => /-?(0x[0-9A-Fa-f]+|[0-9]+(\.[0-9]*([eE][-+]?[0-9]+)?)?)/,

    string: () => STRING,

    operator: () => token(choice("::", "=>", "==", "<=", "...", /[^\s\w"%^#!@(){}\[\]<>,:=]/)),

    comment: () => /\/\/[^\r\n]*/,
  },
});
