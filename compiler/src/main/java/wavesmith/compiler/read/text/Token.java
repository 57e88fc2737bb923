package wavesmith.compiler.read.text;

/** The kinds of token in LLVM's text, each with the way that an error names it. */
enum Token {
    END("the end of the file"),
    WORD("a keyword"),
    LABEL("a label"),
    NUMBERED_LABEL("a label"),
    INTEGER_TYPE("a type"),
    LOCAL("a local name"),
    NUMBERED_LOCAL("a local name"),
    GLOBAL("a global name"),
    COMDAT("a comdat name"),
    METADATA_NAME("a metadata name"),
    METADATA_NUMBER("a metadata number"),
    ATTRIBUTE_GROUP("an attribute group such as #0"),
    DEBUG_RECORD("a debug record"),
    SUMMARY("a summary entry"),
    /** A decimal integer of at most 18 digits. */
    INTEGER("an integer"),
    /** Any other number, to be taken apart once its type is known. */
    NUMBER("a number"),
    STRING("a string"),
    EQUALS("'='"),
    COMMA("','"),
    STAR("'*'"),
    BANG("'!'"),
    ELLIPSIS("'...'"),
    OPEN_PARENTHESIS("'('"),
    CLOSE_PARENTHESIS("')'"),
    OPEN_BRACKET("'['"),
    CLOSE_BRACKET("']'"),
    OPEN_BRACE("'{'"),
    CLOSE_BRACE("'}'"),
    LESS("'<'"),
    GREATER("'>'");

    private final String description;

    Token(String description) {
        this.description = description;
    }

    @Override
    public String toString() {
        return description;
    }
}
