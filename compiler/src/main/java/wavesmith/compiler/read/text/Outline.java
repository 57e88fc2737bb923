package wavesmith.compiler.read.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import wavesmith.compiler.read.build.Keyword;
import wavesmith.compiler.read.build.NameTable;

/**
 * Where each top-level entity of a text starts, found by skipping over everything in brackets. With it the entities
 * can be read in any order, and those that nothing uses need not be read at all.
 */
final class Outline {
    /** The offset of an entity's first token, with that token. */
    record Entity(int start, Token token, Keyword keyword) {}

    private final Lexer lexer;
    private final List<Entity> entities = new ArrayList<>();
    private final NameTable typeNames = new NameTable(16);
    private final List<Integer> typeStarts = new ArrayList<>();
    private final Map<Long, Integer> attributeGroups = new HashMap<>();
    private final OffsetTable metadata = new OffsetTable();

    Outline(Lexer lexer, int start) {
        this.lexer = lexer;
        lexer.seek(start);
        if (!lexer.is(Token.END) && !atEntity(lexer)) {
            throw lexer.expected("a definition or declaration");
        }
        while (!lexer.is(Token.END)) {
            if (atEntity(lexer)) {
                note();
            } else if (lexer.is(Token.OPEN_BRACE) || lexer.is(Token.OPEN_PARENTHESIS) || lexer.is(Token.OPEN_BRACKET)) {
                lexer.skipGroup();
            } else {
                lexer.next();
            }
        }
    }

    static boolean atEntity(Lexer lexer) {
        return switch (lexer.token()) {
            case LOCAL, NUMBERED_LOCAL, GLOBAL, COMDAT, METADATA_NAME, METADATA_NUMBER, SUMMARY -> lexer.peek() == '=';
            case WORD ->
                switch (lexer.keyword()) {
                    case DEFINE, DECLARE, ATTRIBUTES, SOURCE_FILENAME, MODULE, USELISTORDER, USELISTORDER_BB -> true;
                    case TARGET -> lexer.peek() != '(';
                    default -> false;
                };
            default -> false;
        };
    }

    private void note() {
        int start = lexer.start();
        if (lexer.is(Token.METADATA_NUMBER)) {
            requireNew(metadata.put(lexer.number(), start));
        } else if (lexer.isLocal()) {
            requireNew(findType(true) == typeStarts.size());
            typeStarts.add(start);
        } else if (lexer.accept(Keyword.ATTRIBUTES)) {
            lexer.require(Token.ATTRIBUTE_GROUP);
            attributeGroups.put(lexer.number(), lexer.start());
        } else {
            entities.add(new Entity(start, lexer.token(), lexer.keyword()));
        }
        lexer.next();
    }

    private void requireNew(boolean isNew) {
        if (!isNew) {
            throw lexer.error(lexer.spelling() + " is defined twice");
        }
    }

    /** All but named types, attribute groups and numbered metadata. */
    List<Entity> entities() {
        return entities;
    }

    int typeCount() {
        return typeStarts.size();
    }

    /** The number of the named type at the lexer, or -1. */
    int findType() {
        return findType(false);
    }

    private int findType(boolean adds) {
        if (lexer.is(Token.NUMBERED_LOCAL)) {
            lexer.nameNumber();
        }
        return adds ? lexer.addName(typeNames) : lexer.findName(typeNames);
    }

    int typeStart(int type) {
        return typeStarts.get(type);
    }

    @Nullable
    Integer attributeGroupStart(long number) {
        return attributeGroups.get(number);
    }

    /** -1 if there is no such node. */
    int metadataStart(long number) {
        return metadata.get(number);
    }
}
