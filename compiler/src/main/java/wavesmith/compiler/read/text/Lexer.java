package wavesmith.compiler.read.text;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import wavesmith.compiler.ir.Refusal;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.LlvmVersions;
import wavesmith.compiler.read.build.NameTable;
import wavesmith.compiler.read.build.Types;

/** Cuts LLVM's text into tokens, one at a time and from any offset, without making an object for any of them. */
final class Lexer {
    private static final int MAX_DIGITS = 18;
    private static final int MAX_QUOTED = 40;
    /** Keeps the search for the end of a phrase short, even if all the text is one line. */
    private static final int MAX_PHRASE = 4096;

    private static final byte[] ADDRESS_SPACE = " addrspace(".getBytes(StandardCharsets.US_ASCII);

    private final PaddedText padded;
    private final byte[] text;
    private final int length;
    private int position;
    private int nesting;
    private int previousEnd;

    private Token token = Token.END;
    private Keyword keyword = Keyword.UNKNOWN;
    private int start;
    private long number;
    private byte[] nameBytes;
    private int nameStart;
    private int nameEnd;
    private long nameHash;

    Lexer(byte[] input) {
        padded = new PaddedText(input);
        length = padded.length;
        text = padded.bytes;
        nameBytes = text;
    }

    // The current token.

    Token token() {
        return token;
    }

    /** What a word spells; {@link Keyword#UNKNOWN} for any other token. */
    Keyword keyword() {
        return keyword;
    }

    int start() {
        return start;
    }

    int end() {
        return position;
    }

    /** The value of an integer, the width of an integer type, or the number after a sigil. */
    long number() {
        return number;
    }

    /** A name without its sigil and quotes, a word, or the contents of a string. */
    String name() {
        return new String(nameBytes, nameStart, nameEnd - nameStart, StandardCharsets.UTF_8);
    }

    byte[] nameAsBytes() {
        return Arrays.copyOfRange(nameBytes, nameStart, nameEnd);
    }

    Keyword nameAsKeyword() {
        return Keyword.find(nameBytes, nameStart, nameEnd, nameHash);
    }

    int findName(NameTable table) {
        return table.find(nameBytes, nameStart, nameEnd, nameHash);
    }

    int addName(NameTable table) {
        return table.add(nameBytes, nameStart, nameEnd, nameHash);
    }

    /** The token as it is written. */
    String spelling() {
        return slice(start, position);
    }

    String slice(int from, int to) {
        return new String(text, from, to - from, StandardCharsets.UTF_8);
    }

    /** The first character after the token that is not blank. */
    int peek() {
        return text[padded.skipBlank(position)];
    }

    boolean startsLine() {
        int at = start - 1;
        while (at >= 0 && (text[at] == ' ' || text[at] == '\t')) {
            at--;
        }
        return at < 0 || text[at] == '\n';
    }

    // Parsing.

    boolean is(Token kind) {
        return token == kind;
    }

    boolean isLocal() {
        return token == Token.NUMBERED_LOCAL || token == Token.LOCAL;
    }

    boolean accept(Token kind) {
        if (token != kind) {
            return false;
        }
        next();
        return true;
    }

    boolean accept(Keyword word) {
        if (keyword != word) {
            return false;
        }
        next();
        return true;
    }

    void expect(Token kind) {
        require(kind);
        next();
    }

    void expect(Keyword word) {
        if (!accept(word)) {
            throw expected("'" + word + "'");
        }
    }

    /** As {@link #expect}, but stays on the token. */
    void require(Token kind) {
        if (token != kind) {
            throw expected(kind.toString());
        }
    }

    /** Reads an integer from 0 to {@code most}. */
    long count(String what, long most) {
        if (token != Token.INTEGER || number < 0 || number > most) {
            throw expected(what + " from 0 to " + most);
        }
        long value = number;
        next();
        return value;
    }

    String string() {
        require(Token.STRING);
        String value = name();
        next();
        return value;
    }

    /** Reads the number after "align". */
    int alignment() {
        if (token != Token.INTEGER || Long.bitCount(number) != 1 || number > 1L << 32) {
            throw expected("an alignment that is a power of two");
        }
        int value = (int) Math.min(number, 1 << 30);
        next();
        return value;
    }

    void descend() {
        nesting = Types.deeper(nesting, start);
    }

    void ascend() {
        nesting--;
    }

    Refusal error(String cause) {
        return new Refusal(start, cause);
    }

    Refusal expected(String what) {
        String found = spelling().lines().findFirst().orElse("");
        found = found.length() > MAX_QUOTED ? found.substring(0, MAX_QUOTED) + "..." : found;
        return new Refusal(
                start,
                "expected " + what + ", but found " + (token == Token.END ? token : "'" + found + "'"),
                token == Token.WORD && keyword == Keyword.UNKNOWN ? LlvmVersions.MAY_BE_NEWER : "");
    }

    // Moving. Types and short vectors make up much of a text, so their usual spellings are taken in one step.

    /** Skips the current token and the '=' that must follow it. */
    void nextAfterEquals() {
        if (text[position] == ' ' && text[position + 1] == '=') {
            seek(position + 2);
        } else {
            next();
            expect(Token.EQUALS);
        }
    }

    /** At the word "ptr", takes it with an address space of one digit and gives that; else gives -1 and stays. */
    int acceptPointerType() {
        int digit = position + ADDRESS_SPACE.length;
        if (digit + 1 >= length
                || text[digit + 1] != ')'
                || text[digit] < '0'
                || text[digit] > '9'
                || !Arrays.equals(text, position, digit, ADDRESS_SPACE, 0, ADDRESS_SPACE.length)) {
            return -1;
        }
        seek(digit + 2);
        return text[digit] - '0';
    }

    /** The offset of the first such character from the current token on, if it is near and in this line; else -1. */
    int ahead(char character) {
        return padded.findInLine(start, character, start + MAX_PHRASE);
    }

    /** The offset of the first '(' after the next '@', as {@link #ahead} finds them. */
    int endOfCallee() {
        int name = ahead('@');
        return name < 0 ? -1 : padded.findInLine(name, '(', name + MAX_PHRASE);
    }

    /** The number of the text from the current token up to an offset; -1 if it has none, or the offset comes earlier. */
    int findPhrase(NameTable table, int end) {
        return end <= start ? -1 : table.find(text, start, end, padded.hash(start, end));
    }

    /** Numbers the text from an offset to the end of the token before the current one. */
    int addPhrase(NameTable table, int from) {
        return table.add(text, from, previousEnd, padded.hash(from, previousEnd));
    }

    /** Skips the text from the current token on, if it repeats that between two offsets. */
    boolean acceptCopyOf(int from, int to) {
        int size = to - from;
        if (size > length - start || !Arrays.equals(text, from, to, text, start, start + size)) {
            return false;
        }
        seek(start + size);
        return true;
    }

    void seek(int offset) {
        position = offset;
        next();
    }

    /** Skips from an opening bracket of any kind to after its partner, and gives the partner's offset. */
    int skipGroup() {
        int end = padded.endOfGroup(start);
        if (end < 0) {
            throw new Refusal(start, "this " + token + " is never closed", "the file may have been cut short");
        }
        seek(end + 1);
        return end;
    }

    void next() {
        previousEnd = position;
        int at = text[position] == ' ' ? position + 1 : position;
        if (text[at] <= ' ' || text[at] == ';' || text[at] == '/') {
            at = padded.skipBlank(at);
        }
        start = at;
        position = at + 1;
        keyword = Keyword.UNKNOWN;
        token = switch (text[at]) {
            case ',' -> Token.COMMA;
            case '=' -> Token.EQUALS;
            case '*' -> Token.STAR;
            case '(' -> Token.OPEN_PARENTHESIS;
            case ')' -> Token.CLOSE_PARENTHESIS;
            case '[' -> Token.OPEN_BRACKET;
            case ']' -> Token.CLOSE_BRACKET;
            case '{' -> Token.OPEN_BRACE;
            case '}' -> Token.CLOSE_BRACE;
            case '<' -> Token.LESS;
            case '>' -> Token.GREATER;
            case '%' -> scanNumber(at + 1) ? Token.NUMBERED_LOCAL : scanSymbol(Token.LOCAL);
            case '@' -> scanSymbol(Token.GLOBAL);
            case '$' -> scanSymbol(Token.COMDAT) == Token.COMDAT && takeColon() ? dollarLabel() : Token.COMDAT;
            case '!' -> scanNumber(at + 1) ? Token.METADATA_NUMBER : scanMetadataName();
            case '#' -> scanNumber(at + 1) ? Token.ATTRIBUTE_GROUP : scanSymbol(Token.DEBUG_RECORD);
            case '^' -> scanSymbol(Token.SUMMARY);
            case '"' -> scanString(at) && takeColon() ? Token.LABEL : Token.STRING;
            case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+' -> scanNumeric(at);
            default -> scanWord(at);
        };
    }

    private boolean takeColon() {
        if (text[position] != ':') {
            return false;
        }
        position++;
        return true;
    }

    private Token dollarLabel() {
        scanName(start);
        position++;
        return Token.LABEL;
    }

    /** Takes digits that are not the start of a name. */
    private boolean scanNumber(int from) {
        long value = 0;
        int at = from;
        for (int digit = text[at] - '0'; digit >= 0 && digit <= 9; digit = text[++at] - '0') {
            value = value * 10 + digit;
        }
        if (at == from || at - from > MAX_DIGITS || PaddedText.isInName(text[at])) {
            return false;
        }
        number = value;
        position = at;
        return true;
    }

    private void scanName(int from) {
        long hash = 0;
        int at = from;
        long word = 0;
        int bits = 0;
        for (byte c = text[at]; PaddedText.isInName(c); c = text[++at]) {
            word |= (long) c << bits;
            bits += Byte.SIZE;
            if (bits == Long.SIZE) {
                hash = NameTable.extend(hash, word);
                word = 0;
                bits = 0;
            }
        }
        setName(text, from, at, NameTable.extend(hash, word));
        position = at;
    }

    private void setName(byte[] bytes, int from, int to, long hash) {
        if (nameBytes != bytes) {
            nameBytes = bytes;
        }
        nameStart = from;
        nameEnd = to;
        nameHash = hash;
    }

    /** Makes the digits of a numbered name available as its name. */
    void nameNumber() {
        int end = position;
        scanName(token == Token.NUMBERED_LABEL ? start : start + 1);
        position = end;
    }

    private Token scanSymbol(Token kind) {
        if (!scanString(start + 1)) {
            scanName(start + 1);
            if (nameStart == nameEnd) {
                throw error("expected a name after '" + (char) text[start] + "'");
            }
        }
        return kind;
    }

    private Token scanMetadataName() {
        scanName(start + 1);
        while (text[position] == '\\') {
            scanName(position + 1);
        }
        return position == start + 1 ? Token.BANG : Token.METADATA_NAME;
    }

    private boolean scanString(int quote) {
        if (text[quote] != '"') {
            return false;
        }
        int end = padded.endOfString(quote);
        position = end + 1;
        if (padded.find(quote + 1, '\\', '"') < end) {
            unescape(quote + 1, end);
        } else {
            // Only a name or a label is ever looked up.
            boolean isName = quote != start || text[position] == ':';
            setName(text, quote + 1, end, isName ? padded.hash(quote + 1, end) : 0);
        }
        return true;
    }

    private void unescape(int from, int to) {
        byte[] bytes = new byte[to - from];
        int size = 0;
        int at = from;
        while (at < to) {
            byte c = text[at++];
            if (c == '\\' && text[at] == '\\') {
                at++;
            } else if (c == '\\' && hexDigit(at) >= 0 && hexDigit(at + 1) >= 0) {
                c = (byte) (hexDigit(at) << 4 | hexDigit(at + 1));
                at += 2;
            }
            bytes[size++] = c;
        }
        setName(bytes, 0, size, NameTable.hash(bytes, 0, size));
    }

    private int hexDigit(int at) {
        return Character.digit(text[at], 16);
    }

    private Token scanNumeric(int from) {
        boolean isNegative = text[from] == '-';
        if (scanNumber(isNegative ? from + 1 : from)) {
            if (!isNegative && takeColon()) {
                return Token.NUMBERED_LABEL;
            }
            number = isNegative ? -number : number;
            return Token.INTEGER;
        }
        scanName(from);
        if (takeColon()) {
            return Token.LABEL;
        }
        while (text[position] == '+') {
            scanName(position + 1);
        }
        return Token.NUMBER;
    }

    private Token scanWord(int from) {
        // LLVM 23's byte types differ from integers only in what its optimizer may assume.
        if ((text[from] == 'i' || text[from] == 'b') && scanNumber(from + 1) && text[position] != ':') {
            return Token.INTEGER_TYPE;
        }
        scanName(from);
        if (position == from) {
            return endOfInput();
        }
        if (takeColon()) {
            return Token.LABEL;
        }
        keyword = nameAsKeyword();
        if (keyword != Keyword.UNKNOWN) {
            return Token.WORD;
        }
        if (position - from >= 3 && text[from + 1] == '0' && text[from + 2] == 'x') {
            return Token.NUMBER;
        }
        return position - from == 3 && text[from] == '.' && text[from + 1] == '.' ? Token.ELLIPSIS : Token.WORD;
    }

    private Token endOfInput() {
        if (start == length) {
            return Token.END;
        }
        int c = slice(start, Math.min(length, start + 4)).codePointAt(0);
        if (c == '\033') {
            throw new Refusal(start, "this text has a terminal's colour codes in it", "write it without colours");
        }
        boolean isVisible = c > ' ' && c < 127;
        throw error("unexpected character " + (isVisible ? "'" + (char) c + "'" : "U+%04X".formatted(c)));
    }
}
