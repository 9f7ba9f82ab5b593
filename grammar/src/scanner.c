// The decisions of the MLIR grammar that need lookahead: where a statement ends, which brace opens a region, and where
// an unclosed bracket gives up. Each looks at the start of the next line of code, and hardly past its end.

#include "tree_sitter/alloc.h"
#include "tree_sitter/parser.h"

#include <string.h>

enum Token {
    BODY_START,
    STATEMENT_END,
    REGION_START,
    UNCLOSED,
    UNNAMED,
    PAYLOAD_CHUNK,
    BLOB_CHUNK,
    BLOB_END,
    AFTER_CONNECTIVE,
    CLOSE_PARENTHESIS,
    CLOSE_BRACKET,
    CLOSE_BRACE,
    ERROR_RECOVERY,
};

// How a stretch of code begins.
typedef enum {
    RESULTS_AND_OP, // `%a, %b = dialect.op`
    RESULTS,        // `%a = word` or `%a =`
    BINDING,        // `%a = %b`
    LONE_VALUE,     // `%a` and the end of the line
    LABEL,          // `^block(...):`
    LONE_BLOCK,     // `^block` without a colon
    DEFINITION,     // `#alias =`, `!alias =` or `{-#`
    OP,             // `dialect.op ...`, `"dialect.op"(` or `return`
    LONE_OP,        // `dialect.op` and nothing else, which is also how a unit attribute looks
    WORD,           // an op of the default dialect, or a keyword of the op before
    KEYWORD,        // `else`, `case` and the like
    CLAUSE,         // any other word or string that starts no op: `key =`, `ins(`
    OTHER,
} Start;

// The indentation of the current statement. A region's closing brace restores that of its op.
typedef struct {
    uint32_t indent;
} Scanner;

// The blank space and comments before the next code.
typedef struct {
    bool has_newline;
    uint32_t indent;
    // A slash that starts no comment has been consumed.
    bool at_slash;
} Gap;

enum { CHUNK_SIZE = 4096, MAX_WORD = 32, MAX_COMMENTS_IN_STATEMENT = 256 };

// Ops that are commonly written without their dialect.
static const char *const SHORT_OPS[] = {"return", "yield", "module", "call", "call_indirect", NULL};

// Words that commonly continue an op at the start of a line.
static const char *const KEYWORDS[] = {"attributes", "case", "default", "else", "do",   "ins",  "outs",
                                       "to",         "into", "from",    "with", "step", "init", NULL};

static const char *const TERMINATOR_SUFFIXES[] = {"yield", "return", "terminator", NULL};

static void advance(TSLexer *lexer) { lexer->advance(lexer, false); }

static bool is_one_of(int32_t c, const char *set) { return c > 0 && c < 128 && strchr(set, c); }

static bool is_digit(int32_t c) { return c >= '0' && c <= '9'; }

static bool is_letter(int32_t c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

static bool is_word_part(int32_t c) { return is_letter(c) || is_digit(c) || c == '$' || c == '.'; }

static bool is_blank(int32_t c) { return c == ' ' || c == '\t' || c == '\r'; }

static bool eat(TSLexer *lexer, int32_t c) {
    if (lexer->lookahead != c) return false;
    advance(lexer);
    return true;
}

static void skip_blanks(TSLexer *lexer) {
    while (is_blank(lexer->lookahead)) advance(lexer);
}

static bool at_newline(TSLexer *lexer) { return lexer->lookahead == '\n' || lexer->eof(lexer); }

static bool at_end_of_code(TSLexer *lexer) { return at_newline(lexer) || lexer->lookahead == '/'; }

// Moves over white space. If it is `leading`, it becomes no part of the token.
static void skip_space(TSLexer *lexer, Gap *gap, bool leading) {
    for (; is_blank(lexer->lookahead) || lexer->lookahead == '\n'; lexer->advance(lexer, leading)) {
        gap->has_newline |= lexer->lookahead == '\n';
        gap->indent = lexer->lookahead == '\n' ? 0 : gap->indent + 1;
    }
}

// Returns false if more than `limit` comments follow.
static bool skip_comments(TSLexer *lexer, Gap *gap, uint32_t limit) {
    for (uint32_t count = 0; eat(lexer, '/'); count++) {
        gap->at_slash = lexer->lookahead != '/';
        if (gap->at_slash) break;
        if (count == limit) return false;
        while (!at_newline(lexer)) advance(lexer);
        skip_space(lexer, gap, false);
    }
    return true;
}

static Gap skip_gap(TSLexer *lexer) {
    Gap gap = {0};
    skip_space(lexer, &gap, false);
    skip_comments(lexer, &gap, UINT32_MAX);
    return gap;
}

// Skips a sigil, the name after it, and blanks.
static void skip_name(TSLexer *lexer) {
    advance(lexer);
    if (is_digit(lexer->lookahead)) {
        while (is_digit(lexer->lookahead)) advance(lexer);
    } else {
        while (is_word_part(lexer->lookahead) || lexer->lookahead == '-') advance(lexer);
    }
    skip_blanks(lexer);
}

static bool is_listed(const char *word, const char *const *list) {
    for (; *list; list++) {
        if (strcmp(word, *list) == 0) return true;
    }
    return false;
}

static Start classify_word(TSLexer *lexer) {
    char last_part[MAX_WORD] = {0};
    size_t length = 0;
    bool has_dialect = false;
    for (; is_word_part(lexer->lookahead); advance(lexer)) {
        if (lexer->lookahead == '.') {
            has_dialect = true;
            length = 0;
        } else if (length + 1 < MAX_WORD) {
            last_part[length++] = (char)lexer->lookahead;
        }
    }
    last_part[length] = '\0';
    skip_blanks(lexer);
    if (is_one_of(lexer->lookahead, "=,")) return CLAUSE;
    if (is_listed(last_part, has_dialect ? TERMINATOR_SUFFIXES : SHORT_OPS)) return OP;
    if (has_dialect) return at_end_of_code(lexer) || lexer->lookahead == '}' ? LONE_OP : OP;
    if (is_one_of(lexer->lookahead, "({[<:}")) return CLAUSE;
    return is_listed(last_part, KEYWORDS) ? KEYWORD : WORD;
}

static Start classify_string(TSLexer *lexer) {
    advance(lexer);
    while (!eat(lexer, '"')) {
        if (at_newline(lexer)) return WORD;
        if (eat(lexer, '\\') && at_newline(lexer)) return WORD;
        advance(lexer);
    }
    skip_blanks(lexer);
    if (lexer->lookahead == '(') return OP;
    return at_end_of_code(lexer) ? WORD : CLAUSE;
}

static Start classify_values(TSLexer *lexer) {
    do {
        skip_blanks(lexer);
        if (lexer->lookahead != '%') return OTHER;
        skip_name(lexer);
        if (eat(lexer, ':')) {
            skip_blanks(lexer);
            if (!is_digit(lexer->lookahead)) return OTHER;
            while (is_digit(lexer->lookahead)) advance(lexer);
            skip_blanks(lexer);
        }
    } while (eat(lexer, ','));
    bool ends_line = at_end_of_code(lexer);
    // Long lists of results may have their `=` on the next line.
    if (eat(lexer, '\n')) skip_blanks(lexer);
    if (!eat(lexer, '=')) return ends_line ? LONE_VALUE : OTHER;
    skip_blanks(lexer);
    if (at_end_of_code(lexer)) return RESULTS;
    if (!is_letter(lexer->lookahead) && lexer->lookahead != '"') return BINDING;
    Start name = lexer->lookahead == '"' ? classify_string(lexer) : classify_word(lexer);
    return name == OP || name == LONE_OP ? RESULTS_AND_OP : RESULTS;
}

static Start classify_block(TSLexer *lexer) {
    skip_name(lexer);
    if (eat(lexer, '(')) {
        for (uint32_t depth = 1; depth > 0; advance(lexer)) {
            if (at_newline(lexer)) return LONE_BLOCK;
            if (lexer->lookahead == '(') depth++;
            if (lexer->lookahead == ')') depth--;
        }
        skip_blanks(lexer);
    }
    if (lexer->lookahead == ':') return LABEL;
    return at_end_of_code(lexer) ? LONE_BLOCK : OTHER;
}

static Start classify(TSLexer *lexer) {
    switch (lexer->lookahead) {
    case '%':
        return classify_values(lexer);
    case '^':
        return classify_block(lexer);
    case '"':
        return classify_string(lexer);
    case '#':
    case '!':
        skip_name(lexer);
        return lexer->lookahead == '=' ? DEFINITION : OTHER;
    default:
        return is_letter(lexer->lookahead) ? classify_word(lexer) : OTHER;
    }
}

// Whether the brace just consumed opens a region, not a dictionary.
static bool opens_region(TSLexer *lexer) {
    Gap gap = skip_gap(lexer);
    if (gap.at_slash) return false;
    if (lexer->eof(lexer) || is_one_of(lexer->lookahead, "}^")) return true;
    switch (classify(lexer)) {
    case RESULTS_AND_OP:
    case RESULTS:
    case OP:
        return true;
    case LONE_VALUE:
    case LONE_OP:
    case WORD:
    case KEYWORD:
        return gap.has_newline;
    default:
        return false;
    }
}

// Whether a line that begins with `start` is a new statement, given what the parser expects there.
static bool starts_statement(Start start, bool is_deeper, const bool *valid) {
    bool in_brackets = valid[UNCLOSED];
    bool expects_name = valid[UNNAMED];
    switch (start) {
    case RESULTS_AND_OP:
        return true;
    case RESULTS:
    case DEFINITION:
        return !in_brackets || !is_deeper;
    case LABEL:
        return !valid[AFTER_CONNECTIVE] || !is_deeper;
    case OP:
        return !(in_brackets || expects_name) || !is_deeper;
    case LONE_OP:
        return !(in_brackets || expects_name) || (!is_deeper && !valid[CLOSE_BRACE]);
    case LONE_BLOCK:
    case LONE_VALUE:
    case BINDING:
    case WORD:
        return !in_brackets && !valid[AFTER_CONNECTIVE] && !is_deeper;
    default:
        return false;
    }
}

static bool emit(TSLexer *lexer, enum Token token) {
    lexer->result_symbol = token;
    return true;
}

// Emits a token after which a statement may start.
static bool emit_boundary(Scanner *scanner, TSLexer *lexer, enum Token token, Gap gap) {
    if (gap.has_newline) scanner->indent = gap.indent;
    return emit(lexer, token);
}

static bool is_payload_part(int32_t c) { return is_word_part(c) || is_blank(c) || is_one_of(c, ",+-[]()"); }

static bool scan_payload_chunk(TSLexer *lexer) {
    for (int size = 0; size < CHUNK_SIZE && is_payload_part(lexer->lookahead); size++) advance(lexer);
    lexer->mark_end(lexer);
    return emit(lexer, PAYLOAD_CHUNK);
}

static bool scan_blob_chunk(TSLexer *lexer) {
    for (int size = 0; size < CHUNK_SIZE && lexer->lookahead != '"' && !at_newline(lexer); size++) advance(lexer);
    return emit(lexer, eat(lexer, '"') ? BLOB_END : BLOB_CHUNK);
}

// Where a statement must start: marks text that is neither results nor a name.
static bool scan_statement_start(TSLexer *lexer, const bool *valid) {
    int32_t first = lexer->lookahead;
    if (lexer->eof(lexer)) return valid[UNCLOSED] && emit(lexer, UNCLOSED);
    if (is_letter(first) || is_one_of(first, "\"^}")) return false;
    if (eat(lexer, '/')) return lexer->lookahead != '/' && emit(lexer, UNNAMED);
    if (eat(lexer, '{')) return !(eat(lexer, '-') && eat(lexer, '#')) && emit(lexer, UNNAMED);
    Start start = classify(lexer);
    return (start == OTHER || start == LONE_VALUE) && emit(lexer, UNNAMED);
}

// Whether the next character ends the innermost open construct without belonging to it.
static bool at_foreign_closer(TSLexer *lexer, const bool *valid) {
    switch (lexer->lookahead) {
    case ')':
        return valid[UNCLOSED] && !valid[CLOSE_PARENTHESIS] && !valid[PAYLOAD_CHUNK];
    case ']':
        return valid[UNCLOSED] && !valid[CLOSE_BRACKET] && !valid[PAYLOAD_CHUNK];
    case '}':
        return !valid[CLOSE_BRACE];
    default:
        return lexer->eof(lexer);
    }
}

// Inside a statement: ends it or its innermost bracket, or announces a region or a payload.
static bool scan_inside_statement(Scanner *scanner, TSLexer *lexer, const bool *valid, Gap gap) {
    enum Token end = valid[UNCLOSED] ? UNCLOSED : STATEMENT_END;
    Gap restored = valid[UNCLOSED] ? (Gap){0} : gap;
    int32_t first = lexer->lookahead;
    if (at_foreign_closer(lexer, valid)) return valid[end] && emit_boundary(scanner, lexer, end, restored);
    if (valid[PAYLOAD_CHUNK]) {
        bool leaves = gap.has_newline && is_letter(first) && gap.indent <= scanner->indent && !is_one_of(first, "tf");
        if (is_payload_part(first) && !leaves) return scan_payload_chunk(lexer);
        return !is_one_of(first, "\">") && emit(lexer, UNCLOSED);
    }
    if (eat(lexer, '{')) {
        if (eat(lexer, '-')) return lexer->lookahead == '#' && valid[end] && emit(lexer, end);
        if (valid[UNNAMED]) return emit(lexer, UNNAMED);
        lexer->mark_end(lexer);
        return valid[REGION_START] && opens_region(lexer) && emit(lexer, REGION_START);
    }
    // Within a line, a list of values is looked at from its first alone, which keeps a long list linear.
    bool may_be_results = end == STATEMENT_END && first == '%' && !valid[AFTER_CONNECTIVE];
    if (valid[end] && (gap.has_newline || may_be_results)) {
        Start start = classify(lexer);
        bool ends = gap.has_newline ? starts_statement(start, gap.indent > scanner->indent, valid)
                                    : start == RESULTS_AND_OP;
        if (ends) return emit_boundary(scanner, lexer, end, restored);
    }
    return valid[UNNAMED] && !is_letter(first) && first != '"' && emit(lexer, UNNAMED);
}

bool tree_sitter_mlir_external_scanner_scan(void *payload, TSLexer *lexer, const bool *valid) {
    Scanner *scanner = payload;
    if (valid[ERROR_RECOVERY]) return false;
    if (valid[BLOB_CHUNK] && !at_newline(lexer)) return scan_blob_chunk(lexer);

    // All tokens but chunks and braces are empty and sit right after the token before, so that no node ends in blank space.
    lexer->mark_end(lexer);
    Gap gap = {0};
    skip_space(lexer, &gap, true);
    if (valid[BODY_START]) {
        // A label's arguments and colon come first.
        if (is_one_of(lexer->lookahead, "(:") && !gap.has_newline && valid[AFTER_CONNECTIVE]) return false;
        skip_comments(lexer, &gap, UINT32_MAX);
        return emit_boundary(scanner, lexer, BODY_START, gap);
    }
    if (valid[UNNAMED] && !valid[STATEMENT_END]) return scan_statement_start(lexer, valid);

    bool at_comment = lexer->lookahead == '/';
    // A comment that the statement goes on after is looked at again from each comment before it, hence the limit.
    if (!skip_comments(lexer, &gap, MAX_COMMENTS_IN_STATEMENT)) return valid[STATEMENT_END] && emit(lexer, STATEMENT_END);
    if (gap.at_slash) return valid[UNNAMED] ? emit(lexer, UNNAMED) : valid[PAYLOAD_CHUNK] && emit(lexer, UNCLOSED);
    if (!scan_inside_statement(scanner, lexer, valid, gap)) return false;
    // A comment belongs to what encloses it, so only an end may come before it.
    return !at_comment || lexer->result_symbol == STATEMENT_END || lexer->result_symbol == UNCLOSED;
}

void *tree_sitter_mlir_external_scanner_create(void) { return ts_calloc(1, sizeof(Scanner)); }

void tree_sitter_mlir_external_scanner_destroy(void *payload) { ts_free(payload); }

unsigned tree_sitter_mlir_external_scanner_serialize(void *payload, char *buffer) {
    memcpy(buffer, payload, sizeof(Scanner));
    return sizeof(Scanner);
}

void tree_sitter_mlir_external_scanner_deserialize(void *payload, const char *buffer, unsigned length) {
    memset(payload, 0, sizeof(Scanner));
    if (length == sizeof(Scanner)) memcpy(payload, buffer, length);
}
