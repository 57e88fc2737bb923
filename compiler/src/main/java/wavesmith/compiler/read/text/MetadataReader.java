package wavesmith.compiler.read.text;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.read.build.AliasMetadata;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.Metadata;

/** Reads metadata on demand: most of it is debug information that is only ever skipped. */
final class MetadataReader {
    private final Lexer lexer;
    private final Outline outline;
    private final ConstantReader constants;
    private final OffsetTable indices = new OffsetTable(); // In the list, by number.
    private final List<Metadata> numbered = new ArrayList<>();
    private final AliasMetadata aliases = new AliasMetadata();

    MetadataReader(Lexer lexer, Outline outline, ConstantReader constants) {
        this.lexer = lexer;
        this.outline = outline;
        this.constants = constants;
    }

    /** A node whose operands are read when they are first asked for. */
    private final class Tuple implements Metadata {
        private final int start;
        private @Nullable List<Metadata> operands;

        Tuple(int start) {
            this.start = start;
        }

        @Override
        public List<Metadata> operands() {
            if (operands == null) {
                int resume = lexer.start();
                lexer.seek(start);
                operands = readOperands();
                lexer.seek(resume);
            }
            return operands;
        }
    }

    private List<Metadata> readOperands() {
        if (lexer.accept(Token.METADATA_NUMBER)) {
            lexer.expect(Token.EQUALS);
        }
        lexer.accept(Keyword.DISTINCT);
        List<Metadata> operands = new ArrayList<>();
        if (lexer.accept(Token.BANG)) {
            lexer.expect(Token.OPEN_BRACE);
            while (!lexer.is(Token.CLOSE_BRACE)) {
                if (!operands.isEmpty()) {
                    lexer.expect(Token.COMMA);
                }
                operands.add(read());
            }
        }
        return operands;
    }

    Metadata read() {
        int start = lexer.start();
        if (lexer.is(Token.METADATA_NUMBER)) {
            int definition = outline.metadataStart(lexer.number());
            if (definition < 0) {
                throw lexer.error("the metadata " + lexer.spelling() + " is not defined");
            }
            int index = indices.get(lexer.number());
            if (index < 0) {
                index = numbered.size();
                indices.put(lexer.number(), index);
                numbered.add(new Tuple(definition));
            }
            lexer.next();
            return numbered.get(index);
        }
        if (lexer.is(Token.BANG) && lexer.peek() == '"') {
            lexer.next();
            return new Metadata.Text(lexer.string());
        }
        if (lexer.is(Token.BANG) || lexer.is(Token.METADATA_NAME) || lexer.keyword() == Keyword.DISTINCT) {
            skip();
            return new Tuple(start);
        }
        return lexer.accept(Keyword.NULL) ? new Metadata.Text("") : new Metadata.Value(constants.typed());
    }

    /** Skips a node, or a reference to one. */
    void skip() {
        if (lexer.accept(Token.METADATA_NUMBER)) {
            return;
        }
        lexer.accept(Keyword.DISTINCT);
        if (lexer.accept(Token.METADATA_NAME)) {
            lexer.require(Token.OPEN_PARENTHESIS);
        } else if (lexer.accept(Token.BANG)) {
            lexer.require(Token.OPEN_BRACE);
        } else {
            throw lexer.expected("a metadata node");
        }
        lexer.skipGroup();
    }

    AliasMetadata aliases() {
        return aliases;
    }
}
